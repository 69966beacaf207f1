/* What frames cost, and the choice of upload strategy. */
#include "viewer/panels/performance.h"

#include <GLFW/glfw3.h>

#include "base/vec3.h"
#include "viewer/ui/ui.h"

static const double HEIGHT = 185;

const action STRATEGY_ACTION = {"Next strategy", "Use the next upload strategy", "U", {GLFW_KEY_U}};

/* ---- Graphs of the latest frames ---- */

static const double GRAPH_HEIGHT = 42, INSET = 4, GAP = 6;
static const ui_colour BAR = 0x2f6fc080;

static const struct {
    const char *label, *unit;
} kinds[METER_COUNT] = {{"Regeneration", "ms"}, {"Upload", "ms"}, {"Sent", "kB"}, {"Frame", "ms"}};

void meters_record(meters *m, double update_seconds, const scene_stats *stats) {
    m->latest = (m->latest + 1) % METER_FRAMES;
    m->values[METER_REGENERATION][m->latest] = update_seconds * 1e3;
    m->values[METER_UPLOAD][m->latest] = stats->upload_seconds * 1e3;
    m->values[METER_BYTES][m->latest] = (double)stats->bytes_sent / 1e3;
    m->values[METER_FRAME][m->latest] = m->frame_seconds * 1e3;
}

void meters_summarise(const meters *m, char *text, size_t size) {
    snprintf(text, size, "regeneration %.2f ms · upload %.2f ms · frame %.1f ms",
             m->values[METER_REGENERATION][m->latest], m->values[METER_UPLOAD][m->latest],
             m->values[METER_FRAME][m->latest]);
}

static void show_graph(const meters *m, size_t kind, double share) {
    const double *values = m->values[kind];
    ui_rect place = ui_add_canvas(kinds[kind].label, share, GRAPH_HEIGHT).place;
    double peak = 0;
    for (size_t i = 0; i < METER_FRAMES; i++)
        peak = greater(peak, values[i]);
    char text[64];
    snprintf(text, sizeof text, "At most %.2f %s in the last %d frames", peak, kinds[kind].unit,
             METER_FRAMES);
    ui_tooltip(text);

    ui_paint_rect(place, UI_WELL, INSET);
    double width = place.width / METER_FRAMES;
    for (size_t i = 0; i < METER_FRAMES && peak > 0; i++) {
        double height = values[(m->latest + 1 + i) % METER_FRAMES] / peak * (place.height - INSET);
        ui_paint_rect(
            (ui_rect){place.x + (double)i * width, place.y + place.height - height, width, height},
            BAR, 0);
    }
    snprintf(text, sizeof text, "%.2f %s", values[m->latest], kinds[kind].unit);
    ui_paint_text((ui_point){place.x + INSET, place.y + INSET}, 0, UI_DIM, kinds[kind].label);
    ui_paint_text((ui_point){place.x + INSET, place.y + place.height / 2}, 0, UI_TEXT, text);
}

static void meters_show(const meters *m) {
    for (size_t kind = 0; kind < METER_COUNT; kind += 2) {
        show_graph(m, kind, 0.5);
        ui_beside(GAP);
        show_graph(m, kind + 1, 1);
    }
}

/* ---- The panel ---- */

void performance_next_strategy(performance *p, const scene *world) {
    const gpu_strategy *current = p->next_strategy ? p->next_strategy : scene_strategy(world);
    size_t i = 0;
    while (gpu_strategy_at(i) != current)
        i++;
    do
        p->next_strategy = gpu_strategy_at(++i % GPU_STRATEGY_COUNT);
    while (gpu_strategy_lacks(p->next_strategy, p->driver));
}

static void show_strategy_menu(performance *p, const scene *world) {
    const gpu_strategy *current = scene_strategy(world);
    if (!ui_begin_menu("Upload", gpu_strategy_name(current), 0))
        return;
    for (size_t i = 0; i < GPU_STRATEGY_COUNT; i++) {
        const gpu_strategy *strategy = gpu_strategy_at(i);
        const char *lacks = gpu_strategy_lacks(strategy, p->driver);
        char text[160];
        snprintf(text, sizeof text, "%s%s%s", gpu_strategy_name(strategy), lacks ? ": needs " : "",
                 lacks ? lacks : "");
        ui_begin_disabled(lacks != NULL);
        if (ui_item(text, UI_TEXT, strategy == current))
            p->next_strategy = strategy;
        ui_end_disabled();
    }
    ui_end_menu();
}

static void show_figures(performance *p, const scene *world) {
    scene_stats stats = scene_statistics(world);
    show_strategy_menu(p, world);
    meters_show(&p->graphs);
    ui_text(UI_DIM, "%zu of %zu chunks rebuilt, %zu drawn", stats.chunks_rebuilt, stats.chunk_count,
            stats.chunks_drawn);
    ui_text(UI_DIM, "Drawn %s", p->driver->software ? "in software, with no GPU" : "by the GPU");
    ui_tooltip(p->driver->renderer);
}

double performance_height(const performance *p) {
    return p->shown ? HEIGHT : 0;
}

void performance_show(performance *p, const scene *world, ui_rect place) {
    ui_begin_panel("performance", place, true);
    show_figures(p, world);
    ui_end_panel();
}
