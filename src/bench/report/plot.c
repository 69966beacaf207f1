/* Lines against size, and bars of ratios. */
#include "bench/report/document.h"

#include "base/array.h"
#include "base/html.h"
#include "base/vec3.h"

/* In pixels. */
enum { WIDTH = 640, HEIGHT = 340, LEFT = 50, RIGHT = 24, TOP = 10, BOTTOM = 24, BAR_WIDTH = 320 };
#define PADDING 1.15 /* the factor by which an axis reaches past its values */

typedef struct axis {
    double low, high;
    double from, to; /* where those are drawn */
} axis;

static double place(const axis *line, double value) {
    double share = log(value / line->low) / log(line->high / line->low);
    return line->from + clamp(share, 0, 1) * (line->to - line->from);
}

/* ---- Lines ----------------------------------------------------------------------------------- */

typedef struct point {
    double x, y;
} point;

static bool is_plotted(const plot *what, const bench_result *result, point *at) {
    *at = what->figure ? (point){bench_figure_value(result, "bytes"),
                                 bench_figure_value(result, what->figure)}
                       : (point){(double)result->size, result->timing.p50};
    return strcmp(result->benchmark, what->benchmark) == 0 &&
           bench_same_text(result->workload, what->workload) && at->x > 0 && at->y > 0;
}

/* The points of the line that starts at `first`, or none if it started earlier. */
static size_t list_points(const bench_results *all, const plot *what, const bench_result *first,
                          point points[BENCH_MAX_METHODS]) {
    size_t count = 0;
    for (const bench_result *next = all->results; next < all->results + all->result_count; next++) {
        point at;
        if (!is_plotted(what, next, &at) || next->threads != first->threads ||
            strcmp(next->method, first->method) != 0 || count == BENCH_MAX_METHODS)
            continue;
        if (count == 0 && next != first)
            return 0;
        size_t index = count++;
        for (; index > 0 && points[index - 1].x > at.x; index--)
            points[index] = points[index - 1];
        points[index] = at;
    }
    return count > 1 ? count : 0;
}

static void draw_grid(FILE *stream, const axis *x, const axis *y, bool of_bytes) {
    static const double steps[] = {1, 2, 5};
    for (int power = (int)floor(log10(y->low)); pow(10, power) <= y->high; power++)
        for (size_t i = 0; i < (y->high / y->low > 1000 ? 1 : COUNT_OF(steps)); i++) {
            double value = steps[i] * pow(10, power);
            if (value >= y->low && value <= y->high)
                fprintf(stream,
                        "<path class='grid' d='M%d %.1fH%.0f'/><text class='end' x='%d' "
                        "y='%.1f'>%g</text>\n",
                        LEFT, place(y, value), x->to, LEFT - 6, place(y, value) + 4, value);
        }
    for (int power = 0; pow(of_bytes ? 4 : 10, power) <= x->high; power++) {
        double value = pow(of_bytes ? 4 : 10, power);
        if (value >= x->low)
            fprintf(stream,
                    "<path class='grid' d='M%.1f %dV%.0f'/><text x='%.1f' y='%.0f'>%s</text>\n",
                    place(x, value), TOP, y->from, place(x, value), y->from + 16,
                    of_bytes ? as_bytes(value).text : as_number(value).text);
    }
}

void plot_against_size(report_document *out, const bench_results *all, plot what) {
    static const char *const colours[] = {"#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7",
                                          "#56b4e9", "#8c6d31", "#8a5cd0", "#b2b200", "#e7298a",
                                          "#1b7e83", "#e02020", "#888888"};
    axis x = {INFINITY, 0, LEFT, WIDTH - RIGHT}, y = {INFINITY, 0, HEIGHT - BOTTOM, TOP};
    point points[BENCH_MAX_METHODS];
    for (size_t i = 0; out->is_page && i < all->result_count; i++)
        for (size_t k = list_points(all, &what, &all->results[i], points); k-- > 0;) {
            x = (axis){lesser(x.low, points[k].x / PADDING), greater(x.high, points[k].x * PADDING),
                       x.from, x.to};
            y = (axis){lesser(y.low, points[k].y / PADDING), greater(y.high, points[k].y * PADDING),
                       y.from, y.to};
        }
    if (x.high == 0)
        return;
    FILE *stream = out->stream;
    document_end_table(out);
    fputs("<figure>", stream);
    html_element(stream, "figcaption", "text", what.title);
    fprintf(stream, "<svg role='img' viewBox='0 0 %d %d'>\n", WIDTH + 170, HEIGHT);
    draw_grid(stream, &x, &y, what.figure != NULL);
    for (size_t i = 0, lines = 0; i < all->result_count; i++) {
        const bench_result *first = &all->results[i];
        size_t count = list_points(all, &what, first, points);
        if (count == 0)
            continue;
        int key = TOP + 8 + 18 * (int)lines;
        fprintf(stream, "<g class='line%s' color='%s'><path d='M%d %dh20",
                first->peer ? " peer" : "", colours[lines++ % COUNT_OF(colours)], WIDTH - 8, key);
        for (size_t k = 0; k < count; k++)
            fprintf(stream, "%c%.1f %.1f", k ? 'L' : 'M', place(&x, points[k].x),
                    place(&y, points[k].y));
        fprintf(stream, "'/><text x='%d' y='%d'>", WIDTH + 18, key + 4);
        html_text(stream, first->method);
        if (first->threads > 1)
            fprintf(stream, ", %u threads", first->threads);
        fputs("</text></g>\n", stream);
    }
    fputs("</svg></figure>\n", stream);
}

/* ---- Ratios ---------------------------------------------------------------------------------- */

static axis begin_ratio(report_document *out, double reach, bool has_labels) {
    axis x = {1 / reach, reach, 14, BAR_WIDTH - 14};
    fprintf(out->stream, "<svg width='%d' height='24'>", BAR_WIDTH);
    double factor = reach > 40 ? 10 : reach > 10 ? 3 : 2;
    int last = (int)(log(reach) / log(factor));
    for (int power = -last; power <= last; power++) {
        double at = place(&x, pow(factor, power));
        if (has_labels)
            fprintf(out->stream, "<text x='%.1f' y='17'>%.0f×</text>", at, pow(factor, abs(power)));
        else
            fprintf(out->stream, "<path class='%s' d='M%.1f 0v24'/>", power ? "grid" : "rule", at);
    }
    return x;
}

void plot_ratio_axis(report_document *out, double reach) {
    if (!document_picture_cell(out))
        return;
    fputs("<div class='sides'><span>slower</span><span>faster</span></div>", out->stream);
    begin_ratio(out, reach, true);
    fputs("</svg></td>", out->stream);
}

void plot_ratio(report_document *out, bench_estimate ratio, double reach) {
    if (!document_picture_cell(out))
        return;
    axis x = begin_ratio(out, reach, false);
    const char *kind = fabs(log(ratio.value)) <= ratio.noise ? "tied"
                       : ratio.value > 1                     ? "faster"
                                                             : "slower";
    fprintf(out->stream,
            "<path class='bar %s' d='M%.1f 12H%.1f'/><path class='rule' d='M%.1f 8v8m0 -4H%.1fm0 "
            "-4v8'/></svg></td>",
            kind, place(&x, 1), place(&x, ratio.value), place(&x, ratio.value / exp(ratio.noise)),
            place(&x, ratio.value * exp(ratio.noise)));
}
