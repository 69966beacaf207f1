/* Editing: from a change of one knot until the changed vertices are in the caller's buffer. */
#include "bench/peers/baselines.h"

enum { MAX_SIZES = 4 };

/* A program that cannot follow an edit makes the whole track again. */
static void measure_track(bench_run *run, bench_scene (*make)(bench_run *), const char *workload) {
    bench_begin(run, workload, "us");
    bench_scene scene = make(run);
    scene.mesh.threads = 1;
    subject *own = subject_create(run, scene, (subject_desc){0});
    bench_method again = ribbon_by_plain_loop(own, bench_allocate(run, 1, sizeof(bench_buffer)));
    again.work = 1;
    again.label = "plain loop, whole track";
    bench_result *drag = bench_enter(run, subject_dragging(own, "move-knot"));
    bench_result *rebuild = NULL, *plain = bench_enter(run, again);
    if (!run->options.brief) {
        subject *open = subject_create(run, scene, (subject_desc){.variation.open = true});
        bench_enter(run, subject_appending(open, "append"));
        rebuild = bench_enter(run, subject_regenerating(own, "rebuild"));
    }
    bench_measure(run, scene.size, 1, "%s", scene.title);
    bench_add_figure(drag, "slowest_knot_us", 1e6 * subject_slowest_drag(own));
    bench_ratio_of(run, rebuild, drag, NO_TARGET);
    bench_ratio_of(run, plain, drag, NO_TARGET);
    bench_headline_of(run, "Drag a knot", NULL, drag, plain);
    bench_end(run);
}

/* All sizes take turns, as the ratios are between them. */
static void measure_sizes(bench_run *run, const size_t *sizes) {
    enum { DRAG, SCATTER, APPEND, REBUILD, METHOD_COUNT };
    bench_result *results[MAX_SIZES][METHOD_COUNT];
    size_t count = 0;
    bench_begin(run, NULL, "us");
    do {
        bench_scene scene = bench_sized_scene(run, sizes[count]);
        subject *own = subject_create(run, scene, (subject_desc){.variation.open = true});
        bench_method methods[] = {
            subject_dragging(own, "move-knot"), subject_scattering(own, "move-scattered"),
            subject_appending(own, "append"), subject_regenerating(own, "rebuild")};
        for (size_t i = 0; i < METHOD_COUNT; i++) {
            methods[i].size = scene.size;
            results[count][i] = bench_enter(run, methods[i]);
        }
    } while (sizes[++count]);
    bench_measure(run, 0, 3, "an open track, evenly cut");
    bench_result **first = results[0], **last = results[count - 1];
    for (size_t i = 0; count > 1 && i < REBUILD; i++)
        bench_ratio_of(run, last[i], first[i], AT_MOST(i == SCATTER ? 0 : 2));
    bench_ratio_of(run, last[REBUILD], last[DRAG], NO_TARGET);
    bench_end(run);
}

void bench_edit(bench_run *run) {
    static const size_t usual[] = {100000, 10000000, 0};
    static const size_t full[MAX_SIZES + 1] = {100000, 10000, 1000000, 10000000};
    const bench_options *options = &run->options;
    if (!options->size)
        measure_track(run, bench_real_scene, "real");
    if (!options->size && !options->file)
        measure_track(run, bench_pit_lane_scene, "pit-lane");
    if (options->size || (!options->file && !options->brief))
        measure_sizes(run, bench_sizes(run, usual, full));
}
