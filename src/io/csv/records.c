/* Cutting bytes into records here, and quoted records into fields with libcsv. libcsv counts no
 * lines and knows no comments, in which one stray quote would swallow the rest of the file. */
#include "io/csv/records.h"

#include "base/fail.h"
#include "track/text.h"

enum { MAX_INNER_LINES = 16, PARSER_BLOCK = 4096 };

bool tm_records_feed(csv_records *records, const void *bytes, size_t size, trk_error *error) {
    if (records->start > records->size / 2) {
        records->size -= records->start;
        memmove(records->buffer, records->buffer + records->start, records->size);
        records->start = 0;
    }
    bool roomy =
        RESERVE(records->allocator, records->buffer, records->capacity, records->size + size + 1);
    if (roomy && size > 0) {
        memcpy(records->buffer + records->size, bytes, size);
        records->size += size;
    }
    if (records->buffer)
        records->buffer[records->size] = '\0';
    records->ended |= roomy && size == 0;
    return roomy || fail_memory(error);
}

void tm_records_free(csv_records *records) {
    tm_release(records->allocator, records->buffer);
}

/* A spreadsheet's #N/A and #VALUE! are faults in a row, not comments. */
static size_t comment_mark_length(const char *text) {
    if (text[0] == '#') {
        size_t word = strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
        bool fault = word > 0 && (text[word + 1] == '!' || text[word + 1] == '?');
        return fault || starts_with(text, "#N/A") ? 0 : strspn(text, "#");
    }
    return text[0] == '/' && text[1] == '/' ? 2 : 0;
}

/* A quote opens only at a field's start, or straight after another, which it escapes. */
static bool toggles_quotes(const csv_records *records, const char *text, size_t at) {
    return records->quoted || at == 0 || strchr(",;|\t \"", text[at - 1]);
}

/* Advances `scanned` to the record's end. Returns false if more bytes are needed. */
static bool scan(csv_records *records, bool multiline) {
    const char *text = records->buffer + records->start;
    size_t available = records->size - records->start;
    for (;; records->scanned++) {
        size_t at = records->scanned += strcspn(text + records->scanned, "\r\n\"");
        if (at == available && !records->ended)
            return false;
        if (at < available && text[at] != '\r' && text[at] != '\n') {
            records->quoted ^= text[at] == '"' && toggles_quotes(records, text, at);
            continue;
        }
        if (!records->quoted || !multiline || comment_mark_length(text) > 0)
            return true;
        if (records->inner_lines == 0)
            records->first_line_length = at;
        if (at == available || records->inner_lines == MAX_INNER_LINES) {
            records->scanned = records->first_line_length;
            records->inner_lines = 0;
            return true;
        }
        records->inner_lines += text[at] == '\r' || text[at - 1] != '\r';
    }
}

static csv_record take_record(csv_records *records) {
    char *text = records->buffer + records->start;
    char *end = text + records->scanned;
    size_t line = records->lines_done + 1;
    bool unended = *end == '\0';
    records->after_return = *end == '\r';
    records->start += records->scanned + !unended;
    records->lines_done += 1 + records->inner_lines;
    records->scanned = records->inner_lines = 0;
    records->quoted = false;

    *end = '\0';
    if (*text == UTF8_MARK[0] && starts_with(text, UTF8_MARK))
        text += strlen(UTF8_MARK);
    while (*text == ' ')
        text++;
    size_t mark = comment_mark_length(text);
    return (csv_record){text + mark, (size_t)(end - text) - mark, line, mark > 0, unended};
}

static void pass_line_feed(csv_records *records) {
    if (records->after_return && records->start < records->size) {
        records->start += records->buffer[records->start] == '\n';
        records->after_return = false;
    }
}

trk_row_result tm_records_next(csv_records *records, bool multiline, csv_record *record,
                               trk_error *error) {
    pass_line_feed(records);
    if (records->start == records->size)
        return TRK_ROW_NONE;
    bool whole = scan(records, multiline);
    if (records->scanned > TRK_MAX_LINE_BYTES) {
        set_error(error, TRK_ERROR_LIMIT, "line %zu is over the limit of %d bytes",
                  records->lines_done + 1, TRK_MAX_LINE_BYTES);
        return TRK_ROW_FAILED;
    }
    if (whole)
        *record = take_record(records);
    return whole ? TRK_ROW_READY : TRK_ROW_NONE;
}

bool tm_records_next_numbers(csv_records *records, char separator, double *numbers, size_t count,
                             csv_record *record) {
    pass_line_feed(records);
    const char *start = records->buffer + records->start, *at = start;
    for (size_t i = 0; i < count; i++, at++)
        if (!(at = scan_number(at, &numbers[i])) ||
            (i + 1 < count ? *at != separator : *at != '\n' && *at != '\r'))
            return false;
    if (at - start > TRK_MAX_LINE_BYTES)
        return false;
    records->after_return = at[-1] == '\r';
    records->start += (size_t)(at - start);
    *record = (csv_record){.line = ++records->lines_done};
    return true;
}

void tm_fields_start(csv_fields *fields, const trk_allocator *allocator) {
    fields->allocator = allocator;
    csv_init(&fields->parser, 0);
    csv_set_blk_size(&fields->parser, PARSER_BLOCK);
}

void tm_fields_free(csv_fields *fields) {
    csv_free(&fields->parser);
    tm_release(fields->allocator, fields->text);
}

static bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

/* The text lies in fields->text, and is trimmed and ended there. */
static inline void add_field(csv_fields *fields, char *start, char *end) {
    while (start < end && is_blank(*start))
        start++;
    while (start < end && is_blank(end[-1]))
        end--;
    *end = '\0';
    if (start == end && fields->separator == ' ')
        return;
    if (fields->split_count < TRK_MAX_COLUMNS)
        fields->fields[fields->split_count] = start;
    fields->split_count++;
    if (start < end)
        fields->count = fields->split_count;
}

static void on_field(void *bytes, size_t size, void *context) {
    csv_fields *fields = context;
    char *copy = memcpy(fields->text + fields->text_size, size ? bytes : "", size);
    fields->text_size += size + 1;
    add_field(fields, copy, copy + size);
}

/* libcsv would double the time that a table of plain numbers takes to read. This copies the line
 * once, and cuts the copy in place. */
static void split_unquoted(csv_fields *fields, const csv_record *record) {
    char *end = (char *)memcpy(fields->text, record->text, record->length) + record->length;
    *end = fields->separator;
    for (char *start = fields->text, *cut; start <= end; start = cut + 1) {
        cut = memchr(start, fields->separator, (size_t)(end - start) + 1);
        add_field(fields, start, cut);
    }
}

/* As in "Speed"|"mph"|0|150, "Gear"|""|0|6: such quotes are not CSV's. */
static bool has_packed_cells(const csv_record *record) {
    const char *closing = record->text[0] == '"' ? strchr(record->text + 1, '"') : NULL;
    return closing && closing[1] == '|';
}

bool tm_fields_split(csv_fields *fields, const csv_record *record, char separator,
                     trk_error *error) {
    if (!RESERVE(fields->allocator, fields->text, fields->text_capacity, record->length + 1))
        return fail_memory(error);
    for (size_t i = 0; separator == ' ' && i < record->length; i++)
        if (record->text[i] == '\t')
            record->text[i] = ' ';
    fields->text_size = fields->split_count = fields->count = 0;
    fields->separator = separator;
    const char *quote = memchr(record->text, '"', record->length);
    if (!quote || (separator == ',' && has_packed_cells(record))) {
        split_unquoted(fields, record);
        return true;
    }
    csv_set_delim(&fields->parser, (unsigned char)separator);
    size_t parsed =
        csv_parse(&fields->parser, record->text, record->length, on_field, NULL, fields);
    csv_fini(&fields->parser, on_field, NULL, fields);
    return parsed == record->length || fail_memory(error);
}
