/* What frames cost, and the choice of upload strategy. */
#include "viewer/panels/performance.h"

#include <GLFW/glfw3.h>

static const double FOLDED_HEIGHT = 44, UNFOLDED_HEIGHT = 210;

const action STRATEGY_ACTION = {"Next strategy", "Use the next upload strategy", "U", {GLFW_KEY_U}};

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
    return p->unfolded ? UNFOLDED_HEIGHT : FOLDED_HEIGHT;
}

void performance_show(performance *p, const scene *world, ui_rect place) {
    ui_begin_panel("performance", place, p->unfolded);
    p->unfolded = ui_section("Performance", p->unfolded);
    if (p->unfolded)
        show_figures(p, world);
    ui_end_panel();
}
