/* Two laps as a page for their driver: the corners that matter, a map, a chart and a table. */
#include <trackmesh/write.h>

#include "base/html.h"
#include "platform/file.h"
#include "track/laps/corners.h"
#include "track/laps/laps.h"
#include "track/text.h"

#define KMH 3.6
#define WORTH_TELLING 0.02 /* seconds */

enum { WIDTH = 960, MOST_MAP_HEIGHT = 520, MAP_MARGIN = 44, MOST_POINTS = 1500, MOST_TOLD = 3 };
enum { PLOT_LEFT = 52, PLOT_RIGHT = WIDTH - 12, PLOT_TOP = 44, PLOT_HEIGHT = 170, PLOT_GAP = 40 };

static const char *const inks[] = {"#1f6fd6", "#e07b00"};

static const char STYLE[] =
    "body{font:15px/1.5 system-ui,sans-serif;color:#222;background:#fff;max-width:960px;"
    "margin:2em auto;padding:0 1em}svg{width:100%;height:auto;font-size:13px}"
    "h1{font-size:1.5em}h2{font-size:1.15em;margin-top:1.6em}"
    "table{border-collapse:collapse;width:100%;font-variant-numeric:tabular-nums}"
    "td,th{padding:.25em .6em;text-align:right;border-bottom:1px solid #ddd}"
    "th[colspan]{text-align:center}.a{color:#1f6fd6}.b{color:#c26a00}small{color:#666}";

typedef struct report {
    const trk_laps_info *info;
    const trk_comparison *table;
    const char *const *names;
    FILE *stream;
} report;

static const trk_lap *lap_of(const report *page, int side) {
    return &page->info->laps[page->table->traces[side].lap];
}

static double loss_in(const trk_comparison *table, size_t corner) {
    return table->traces[1].passes[corner].time - table->traces[0].passes[corner].time;
}

/* ---- Words ----------------------------------------------------------------------------------- */

static void print_lap(const report *page, int side) {
    const trk_lap *lap = lap_of(page, side);
    const char *file = page->names ? page->names[lap->log] : "";
    double rounded = round(lap->time * 1000) / 1000;
    fprintf(page->stream, "<li><b class=%c>%c: %.0f:%06.3f</b>, lap %zu", "ab"[side], "AB"[side],
            floor(rounded / 60), fmod(rounded, 60), lap -> number);
    const char *const owners[] = {page->info->drivers[lap->driver].name, base_name(file)};
    for (int i = 0; i < 2; i++) {
        fputs(!*owners[i] ? "" : i ? " in " : " of ", page->stream);
        html_text(page->stream, owners[i]);
    }
    fprintf(page->stream, "%s%s\n", lap->valid ? "" : "; not valid, as ", lap->reason);
}

static void print_cause(const report *page, size_t corner) {
    const trk_corner_pass *a = &page->table->traces[0].passes[corner];
    const trk_corner_pass *b = &page->table->traces[1].passes[corner];
    double braking = b->brake_s - a->brake_s, loss = loss_in(page->table, corner);
    double least = KMH * (b->min_speed - a->min_speed),
           exit = KMH * (b->exit_speed - a->exit_speed);
    fprintf(page->stream, "<li><b>Corner %zu:</b> B %s %.2f s.", corner + 1,
            loss > 0 ? "loses" : "gains", fabs(loss));
    if (fabs(braking) >= 1)
        fprintf(page->stream, " It brakes %.0f m %s.", fabs(braking),
                braking < 0 ? "earlier" : "later");
    if (fabs(least) >= 0.1)
        fprintf(page->stream, " Its least speed is %.1f km/h %s.", fabs(least),
                least < 0 ? "lower" : "higher");
    if (fabs(exit) >= 0.1)
        fprintf(page->stream, " It leaves %.1f km/h %s.", fabs(exit),
                exit < 0 ? "slower" : "faster");
    fputc('\n', page->stream);
}

static void print_summary(const report *page) {
    double gap = lap_of(page, 1)->time - lap_of(page, 0)->time, below = INFINITY;
    fprintf(page->stream, "<h1>Lap B is %.3f s %s than lap A</h1>\n<ul>\n", fabs(gap),
            gap < 0 ? "faster" : "slower");
    print_lap(page, 0);
    print_lap(page, 1);
    fputs("</ul>\n<ol>\n", page->stream);
    for (int told = 0; told < MOST_TOLD; told++) {
        size_t worst = SIZE_MAX;
        double most = WORTH_TELLING;
        for (size_t i = 0; i < page->table->corner_count; i++) {
            double size = fabs(loss_in(page->table, i));
            worst = size > most && size < below ? i : worst;
            most = worst == i ? size : most;
        }
        if (worst != SIZE_MAX)
            print_cause(page, worst);
        below = most;
    }
    fputs("</ol>\n", page->stream);
    for (size_t i = 0; i < page->info->notice_count; i++) {
        fputs("<p><small>", page->stream);
        html_text(page->stream, page->info->notices[i]);
        fputs("</small>\n", page->stream);
    }
}

static void print_pair(FILE *stream, int decimals, double a, double b) {
    for (int side = 0; side < 2; side++) {
        double value = side ? b : a;
        if (isnan(value))
            fputs("<td>&ndash;", stream);
        else
            fprintf(stream, "<td class=%c>%.*f", "ab"[side], decimals, value);
    }
}

static void print_table(const report *page) {
    const trk_comparison *table = page->table;
    fputs("<h2>Corner by corner</h2>\n<table>\n<tr><th>Corner<th>Turn<th>At m<th>B loses, s"
          "<th colspan=2>Brakes at m<th colspan=2>Least km/h<th colspan=2>Exit km/h\n",
          page->stream);
    for (size_t i = 0; i < table->corner_count; i++) {
        const trk_corner *corner = &table->corners[i];
        const trk_corner_pass *a = &table->traces[0].passes[i], *b = &table->traces[1].passes[i];
        fprintf(page->stream, "<tr><td>%zu<td>%.0f&deg; %s<td>%.0f<td><b>%+.3f</b>", i + 1,
                fabs(corner->turn) * 180 / PI, corner->turn > 0 ? "left" : "right", corner->s,
                loss_in(table, i));
        print_pair(page->stream, 0, a->brake_s, b->brake_s);
        print_pair(page->stream, 1, KMH * a->min_speed, KMH * b->min_speed);
        print_pair(page->stream, 1, KMH * a->exit_speed, KMH * b->exit_speed);
        putc('\n', page->stream);
    }
    fputs(
        "</table>\n<p><small>Each corner counts from before its braking to before the next one's, "
        "so the losses add up to the gap.</small>\n",
        page->stream);
}

/* ---- Pictures -------------------------------------------------------------------------------- */

/* The row after `row` in a line that ends at `last`, or one past that. */
static size_t next_row(const trk_comparison *table, size_t row, size_t last) {
    size_t next = row + table->row_count / MOST_POINTS + 1;
    return row < last && next > last ? last : next;
}

typedef struct map {
    trk_vec3 middle;
    double scale, height;
} map;

static trk_vec3 on_map(const map *view, trk_vec3 point) {
    return (trk_vec3){WIDTH / 2.0 + (point.x - view->middle.x) * view->scale,
                      view->height / 2 - (point.y - view->middle.y) * view->scale, 0};
}

static void print_stretch(const report *page, const map *view, size_t first, size_t last,
                          const char *ink, double opacity) {
    fputs("<polyline points='", page->stream);
    for (size_t row = first; row <= last; row = next_row(page->table, row, last)) {
        trk_vec3 at = on_map(view, page->table->traces->positions[row]);
        fprintf(page->stream, "%.1f,%.1f ", at.x, at.y);
    }
    fprintf(page->stream, "' fill=none stroke='%s' stroke-opacity=%.2f stroke-width=9 />\n", ink,
            opacity);
}

static void print_map(const report *page) {
    const trk_comparison *table = page->table;
    const trk_vec3 *points = table->traces->positions;
    trk_vec3 min = *points, max = *points;
    for (size_t row = 0; row < table->row_count; row++) {
        min = v3_min(min, points[row]);
        max = v3_max(max, points[row]);
    }
    map view = {v3_lerp(min, max, 0.5),
                .scale = lesser((WIDTH - 2 * MAP_MARGIN) / (max.x - min.x),
                                (MOST_MAP_HEIGHT - 2 * MAP_MARGIN) / (max.y - min.y))};
    view.height = ceil((max.y - min.y) * view.scale) + 2 * MAP_MARGIN;
    fprintf(page->stream,
            "<h2>Where</h2>\n<p>Each corner has the colour of the lap that is faster there: "
            "<b class=a>A</b> or <b class=b>B</b>.\n"
            "<svg viewBox='0 0 %d %.0f' text-anchor=middle stroke-linejoin=round>\n",
            WIDTH, view.height);
    print_stretch(page, &view, 0, table->row_count - 1, "#e2e2e2", 1);
    double most = WORTH_TELLING;
    for (size_t i = 0; i < table->corner_count; i++)
        most = greater(most, fabs(loss_in(table, i)));
    for (size_t i = 0; i < table->corner_count; i++)
        print_stretch(page, &view, row_at(table, table->corners[i].from),
                      row_at(table, table->corners[i].to), inks[loss_in(table, i) < 0],
                      fabs(loss_in(table, i)) / most);
    for (size_t i = 0; i < table->corner_count; i++) {
        trk_vec3 at = on_map(&view, table->corners[i].position);
        fprintf(page->stream,
                "<circle cx=%.0f cy=%.0f r=10 fill=#fff stroke=#555 />"
                "<text x=%.0f y=%.0f font-size=12 font-weight=bold>%zu</text>\n",
                at.x, at.y, at.x, at.y + 4, i + 1);
    }
    trk_vec3 start = on_map(&view, *points), ahead = v3_sub(on_map(&view, points[1]), start);
    fprintf(page->stream,
            "<path d='M0 -11V11M3 -7L15 0L3 7Z' stroke=#222 stroke-width=2 "
            "transform='translate(%.1f %.1f) rotate(%.0f)' />\n</svg>\n",
            start.x, start.y, atan2(ahead.y, ahead.x) * 180 / PI);
}

static double chart_x(const trk_comparison *table, double s) {
    return PLOT_LEFT +
           (PLOT_RIGHT - PLOT_LEFT) * share_between(0, table->s[table->row_count - 1], s);
}

/* 1, 2 or 5 times a power of ten, which parts `span` into a few. */
static double round_step(double span) {
    double power = pow(10, floor(log10(span / 3))), share = span / 3 / power;
    return power * (share < 2 ? 1 : share < 5 ? 2 : 5);
}

/* A line is NULL, or a value for each row, in the colour of its lap. */
static void print_plot(const report *page, double top, const char *title,
                       const double *const lines[2], double factor) {
    const trk_comparison *table = page->table;
    double low = INFINITY, high = -INFINITY;
    for (int side = 0; side < 2; side++) {
        for (size_t row = 0; lines[side] && row < table->row_count; row++) {
            low = fmin(low, factor * lines[side][row]);
            high = fmax(high, factor * lines[side][row]);
        }
    }
    double step = round_step(greater(high - low, WORTH_TELLING));
    low = floor(low / step) * step;
    high = greater(ceil(high / step) * step, low + step);
    double scale = PLOT_HEIGHT / (high - low);
    fprintf(page->stream, "<text x=%d y=%.0f font-weight=bold>%s</text>\n", PLOT_LEFT, top - 7,
            title);
    for (int i = 0; low + i * step < high + step / 2; i++) {
        double y = top + PLOT_HEIGHT - i * step * scale;
        fprintf(page->stream,
                "<path d='M%d %.1fH%d' stroke=#ddd /><text x=%d y=%.1f text-anchor=end>%g</text>\n",
                PLOT_LEFT, y, PLOT_RIGHT, PLOT_LEFT - 6, y + 4, round(low / step + i) * step + 0.0);
    }
    for (int side = 0; side < 2; side++) {
        fputs("<polyline points='", page->stream);
        for (size_t row = 0; lines[side] && row < table->row_count;
             row = next_row(table, row, table->row_count - 1))
            if (isfinite(lines[side][row]))
                fprintf(page->stream, "%.1f,%.1f ", chart_x(table, table->s[row]),
                        top + (high - factor * lines[side][row]) * scale);
        fprintf(page->stream, "' fill=none stroke='%s' stroke-width=1.6 />\n", inks[side]);
    }
}

static void print_chart(const report *page) {
    const trk_comparison *table = page->table;
    int bottom = PLOT_TOP + 2 * PLOT_HEIGHT + PLOT_GAP;
    fprintf(page->stream, "<h2>Along the lap</h2>\n<svg viewBox='0 0 %d %d'>\n", WIDTH,
            bottom + 26);
    for (size_t i = 0; i < table->corner_count; i++) {
        const trk_corner *corner = &table->corners[i];
        double left = chart_x(table, corner->entry);
        fprintf(page->stream,
                "<rect x=%.1f y=18 width=%.1f height=%d fill=#f3f3f3 />"
                "<text x=%.1f y=13 text-anchor=middle font-weight=bold>%zu</text>\n",
                left, chart_x(table, corner->exit) - left, bottom - 18, chart_x(table, corner->s),
                i + 1);
    }
    print_plot(page, PLOT_TOP, "Speed, km/h",
               (const double *[]){table->traces[0].speed, table->traces[1].speed}, KMH);
    print_plot(page, PLOT_TOP + PLOT_HEIGHT + PLOT_GAP, "B behind A, s",
               (const double *[]){NULL, table->traces[1].delta}, 1);
    double length = table->s[table->row_count - 1], step = round_step(length / 2);
    for (int i = 0; i * step < length * 0.98; i++)
        fprintf(page->stream, "<text x=%.0f y=%d text-anchor=middle>%g m</text>\n",
                chart_x(table, i * step), bottom + 20, i * step);
    fputs("</svg>\n", page->stream);
}

static bool print_page(FILE *stream, void *context, trk_error *error) {
    (void)error;
    report *page = context;
    page->stream = stream;
    fprintf(stream,
            "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
            "<meta name=viewport content='width=device-width'>\n<title>Two laps</title>\n"
            "<style>%s</style>\n",
            STYLE);
    print_summary(page);
    print_map(page);
    print_chart(page);
    print_table(page);
    return true;
}

bool trk_laps_write_report(const trk_laps *laps, size_t a, size_t b, const char *const *names,
                           const char *file, trk_error *error) {
    for (size_t i = 0; i < laps->fixes.source_count; i++)
        if (!trk_track_may_overwrite(laps->fixes.sources[i].track, file, error))
            return false;
    trk_comparison *table = trk_laps_compare(laps, (size_t[]){a, b}, 2, 0, error);
    locale_t locale = tm_locale_enter();
    bool done = table && trk_write_file(file, print_page,
                                        &(report){&laps->info, table, .names = names}, error);
    tm_locale_leave(locale);
    trk_comparison_destroy(table);
    return done;
}
