/* Writing a document either way. */
#include "bench/report/document.h"

#include <math.h>
#include <stdlib.h>

#include "base/html.h"

enum { TEXT_SIZE = 4 * BENCH_TEXT_SIZE };

#define FORMAT_INTO(text, format)                                                                  \
    char text[TEXT_SIZE];                                                                          \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    vsnprintf(text, sizeof(text), format, arguments);                                              \
    va_end(arguments)

/* The bytes of the first `*columns` characters of UTF-8, which it sets to the number there are. */
static int take_columns(const char *text, int *columns) {
    int size = 0, taken = 0;
    for (; text[size] && ((text[size] & 0xc0) == 0x80 || taken < *columns); size++)
        taken += (text[size] & 0xc0) != 0x80;
    *columns = taken;
    return size;
}

static void wrap(FILE *stream, int indent, const char *text) {
    while (*text) {
        int columns = DOCUMENT_COLUMNS - indent, size = take_columns(text, &columns), end = size;
        while (text[size] && end > 0 && text[end] != ' ')
            end--;
        end = end > 0 ? end : size;
        fprintf(stream, "%*s%.*s\n", indent, "", end, text);
        text += end + (text[end] == ' ');
    }
}

static void write_block(report_document *out, const char *tag, const char *text) {
    document_end_table(out);
    if (out->is_page)
        html_element(out->stream, tag, "text", text);
    if (out->is_page || tag[0] == 'h')
        fputc('\n', out->stream);
    if (!out->is_page)
        wrap(out->stream, 0, text);
}

void document_heading(report_document *out, const char *format, ...) {
    FORMAT_INTO(text, format);
    write_block(out, "h2", text);
}

void document_paragraph(report_document *out, const char *format, ...) {
    FORMAT_INTO(text, format);
    if (out->in_table && !out->is_page)
        fputc('\n', out->stream);
    write_block(out, "p", text);
}

static void begin_row(report_document *out) {
    if (!out->in_table)
        fputs(out->is_page ? "<div class='wide'><table class='figures'>\n" : "\n", out->stream);
    if (!out->in_row && out->is_page)
        fputs("<tr>", out->stream);
    out->in_table = out->in_row = true;
}

void document_cell(report_document *out, int width, const char *format, ...) {
    FORMAT_INTO(text, format);
    begin_row(out);
    if (out->is_page) {
        html_element(out->stream, out->is_head ? "th" : "td", width < 0 ? "text" : "number", text);
        return;
    }
    out->gap += out->column > 0;
    out->column += abs(width) + (out->column > 0);
    if (out->column > DOCUMENT_COLUMNS)
        return;
    int columns = abs(width), size = take_columns(text, &columns), spare = abs(width) - columns;
    out->gap += width > 0 ? spare : 0;
    if (size > 0) {
        fprintf(out->stream, "%*s%.*s", out->gap, "", size, text);
        out->gap = 0;
    }
    out->gap += width < 0 ? spare : 0;
}

bool document_picture_cell(report_document *out) {
    begin_row(out);
    if (out->is_page)
        fputs("<td class='picture'>", out->stream);
    return out->is_page;
}

void document_line(report_document *out, int indent, const char *format, ...) {
    FORMAT_INTO(text, format);
    begin_row(out);
    out->in_row = false;
    if (!out->is_page) {
        wrap(out->stream, indent, text);
        return;
    }
    fprintf(out->stream, "<td colspan='99' class='%s'>", indent ? "remark" : "title");
    html_text(out->stream, text);
    fputs("</td></tr>\n", out->stream);
}

void document_end_row(report_document *out) {
    fputs(out->is_page ? "</tr>\n" : "\n", out->stream);
    out->in_row = out->is_head = false;
    out->column = out->gap = 0;
}

void document_end_table(report_document *out) {
    if (out->in_table && out->is_page)
        fputs("</table></div>\n", out->stream);
    out->in_table = false;
}

static phrase with_unit(double value, const char *unit) {
    phrase words = {""};
    int decimals = fabs(value) >= 99.95 || value == floor(value)
                       ? 0
                       : 2 - (int)floor(log10(fabs(value) * 1.0005));
    if (isfinite(value))
        snprintf(words.text, sizeof words.text, "%.*f%s", decimals < 5 ? decimals : 5, value, unit);
    return words;
}

phrase as_number(double value) {
    return isfinite(value) ? with_unit(value, "") : (phrase){""};
}

phrase as_duration(double seconds) {
    return seconds < 1e-6   ? with_unit(1e9 * seconds, " ns")
           : seconds < 1e-3 ? with_unit(1e6 * seconds, " µs")
           : seconds < 1    ? with_unit(1e3 * seconds, " ms")
                            : with_unit(seconds, " s");
}

phrase as_bytes(double bytes) {
    return bytes < 0x1p20 ? with_unit(bytes / 0x1p10, " kB") : with_unit(bytes / 0x1p20, " MB");
}
