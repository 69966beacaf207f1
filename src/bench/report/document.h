/* A document of headings, paragraphs and tables, which comes out as text of at most 100 columns or
 * as HTML. So a report is laid out once, for both. */
#ifndef BENCH_REPORT_DOCUMENT_H
#define BENCH_REPORT_DOCUMENT_H

#include "bench/bench.h"

enum { DOCUMENT_COLUMNS = 100 };

/* Starts with its first two fields. */
typedef struct report_document {
    FILE *stream;
    bool is_page;
    bool in_table, in_row, is_head;
    int column, gap; /* of text: the room taken so far, and the spaces that are not yet written */
} report_document;

BENCH_PRINTF(2) void document_heading(report_document *out, const char *format, ...);
BENCH_PRINTF(2) void document_paragraph(report_document *out, const char *format, ...);

/* A cell of this many columns, with its text at the left if that is negative. In text, one that is
 * past the last column is left out, and a long one is cut. Set `is_head` first, for headings. */
BENCH_PRINTF(3) void document_cell(report_document *out, int width, const char *format, ...);

/* Starts a cell that only a page has, for the caller's own markup. */
bool document_picture_cell(report_document *out);

/* A row of one line across the table, indented by so many columns. */
BENCH_PRINTF(3) void document_line(report_document *out, int indent, const char *format, ...);

void document_end_row(report_document *out);
void document_end_table(report_document *out);

typedef struct phrase {
    char text[BENCH_NAME_SIZE];
} phrase;

/* Three significant digits, or all before the point. NaN gives no text. */
phrase as_number(double value);
phrase as_duration(double seconds);
phrase as_bytes(double bytes); /* in powers of 1024 */

/* Plots, which text leaves out. They are SVG on logarithmic axes, and so not those of
 * render/chart, which paints laps against distance on linear ones. */

/* A line for each method of a benchmark's workload, where it ran at two sizes or more. */
typedef struct plot {
    const char *title, *benchmark, *workload;
    const char *figure; /* the key of what is plotted against bytes; NULL is p50 against size */
} plot;

void plot_against_size(report_document *out, const bench_results *all, plot what);

/* Cells of a table: an axis that reaches `reach` times either side of 1, and a ratio on it. */
void plot_ratio_axis(report_document *out, double reach);
void plot_ratio(report_document *out, bench_estimate ratio, double reach);

#endif
