/* The baselines as methods: what each is given, and the check of what it writes. */
#include "bench/peers/baselines.h"

#include <string.h>

#include "base/vec3.h"

enum { CHECKED_SPANS = 1000 };

typedef struct ribbon {
    bench_run *run;
    bench_buffer *buffer;
    ribbon_span *spans;
    size_t span_count;
    uint32_t steps; /* of the textbook */
    plain_block *blocks;
    size_t block_count;
    trk_isa isa;
} ribbon;

static trk_vec3 point_at(const ribbon_span *span, double t) {
    const trk_vec3 *p = span->points;
    trk_vec3 middle = v3_lerp(p[1], p[2], t);
    return v3_lerp(v3_lerp(v3_lerp(p[0], p[1], t), middle, t),
                   v3_lerp(middle, v3_lerp(p[2], p[3], t), t), t);
}

static void check_point(const ribbon *own, const ribbon_span *span, double t, trk_vec3 point) {
    double size = span->start_width + v3_distance(span->points[0], span->points[3]);
    double miss = v3_distance(point_at(span, t), point);
    if (!(miss <= 1e-3 * size + 1e-6))
        bench_wrong(own->run, "a span is %g m from where it should be", miss);
}

/* Like trackmesh, the baselines leave out spans between repeated points. */
static void add_spans(ribbon *own, const trk_path *path, const trk_mesh *mesh) {
    trk_path_desc desc = trk_path_describe(path);
    ribbon_span *first = own->spans + own->span_count, *span = first;
    for (size_t i = 0; i < desc.knot_count - !desc.closed; i++) {
        trk_sample middle = trk_mesh_sample_span(mesh, i, 0.5);
        if (middle.span != i)
            continue;
        trk_knot from = trk_path_resolve_knot(path, i);
        trk_knot to = trk_path_resolve_knot(path, (i + 1) % desc.knot_count);
        *span = (ribbon_span){{from.position, v3_add(from.position, from.out),
                               v3_add(to.position, to.in), to.position},
                              (float)(from.width_left + from.width_right),
                              (float)(to.width_left + to.width_right),
                              span + 1};
        check_point(own, span++, 0.5, middle.position);
    }
    if (span > first)
        span[-1].following = desc.closed ? first : NULL;
    own->span_count += (size_t)(span - first);
}

static ribbon *create_ribbon(const subject *like, bench_buffer *buffer) {
    bench_run *run = like->run;
    ribbon *own = bench_allocate(run, 1, sizeof *own);
    *own = (ribbon){run, buffer, bench_allocate(run, like->knot_count, sizeof *own->spans),
                    .isa = trk_mesh_describe(subject_mesh(like, 0)).isa};
    for (size_t i = 0; i < like->path_count; i++)
        add_spans(own, trk_track_path(like->track, i), subject_mesh(like, i));
    if (own->span_count == 0)
        BENCH_FAIL(run, TRK_ERROR_INPUT, "the track has no length");
    return own;
}

static void check_pair(const ribbon *own, size_t index, double t, size_t pair) {
    const trk_vertex *left = (const trk_vertex *)own->buffer->bytes + 2 * pair;
    const ribbon_span *span = &own->spans[index];
    trk_vec3 middle = v3_lerp(v3_of_floats(left[0].position), v3_of_floats(left[1].position), 0.5);
    check_point(own, span, t, v3_add(span->points[0], middle));
}

/* ---- The textbook ---------------------------------------------------------------------------- */

static void run_textbook(void *state) {
    const ribbon *own = state;
    textbook_ribbon(own->spans, own->span_count, own->steps, (trk_vertex *)own->buffer->bytes);
}

static void check_textbook(void *state) {
    const ribbon *own = state;
    for (size_t i = 0; i < own->span_count; i += own->span_count / CHECKED_SPANS + 1) {
        size_t node = i % (own->steps + 1);
        check_pair(own, i, (double)node / own->steps, i * (own->steps + 1) + node);
    }
}

/* It has one number of steps for all spans. As for trackmesh, a pair that two share counts once. */
bench_method ribbon_by_textbook(const subject *like, bench_buffer *buffer) {
    ribbon *own = create_ribbon(like, buffer);
    double a_step = 2 * (double)own->span_count;
    own->steps = (uint32_t)greater(ceil((double)like->triangle_count / a_step), 1);
    bench_reserve(own->run, buffer, 2 * own->span_count * (own->steps + 1) * sizeof(trk_vertex));
    return (bench_method){"textbook",
                          run_textbook,
                          own,
                          .check = check_textbook,
                          .work = a_step * own->steps,
                          .peer = true,
                          .label = "the textbook method"};
}

/* ---- The plain loop -------------------------------------------------------------------------- */

static void run_plain_loop(void *state) {
    const ribbon *own = state;
    plain_loop(own->blocks, own->block_count, own->isa, (trk_vertex *)own->buffer->bytes);
}

static void check_plain_loop(void *state) {
    const ribbon *own = state;
    for (size_t i = 0, first_pair = 0; i < own->block_count; i++) {
        size_t steps = own->blocks[i].steps, step = (i + 1) % steps, lane = i % PLAIN_LANES;
        if (i * PLAIN_LANES + lane < own->span_count)
            check_pair(own, i * PLAIN_LANES + lane, (double)step / (double)steps,
                       first_pair + step * PLAIN_LANES + lane);
        first_pair += steps * PLAIN_LANES;
    }
}

static void set_lane(plain_block *block, size_t lane, const ribbon_span *span) {
    const trk_vec3 *p = span->points;
    trk_vec3 a = v3_sub(p[1], p[0]), b = v3_sub(p[2], p[1]), c = v3_sub(p[3], p[2]);
    trk_vec3 terms[4] = {
        {0}, v3_scale(a, 3), v3_scale(v3_sub(b, a), 3), v3_add_scaled(v3_add(a, c), b, -2)};
    for (int i = 0; i < 4; i++) {
        block->x[i][lane] = (float)terms[i].x;
        block->y[i][lane] = (float)terms[i].y;
        block->z[i][lane] = (float)terms[i].z;
    }
    block->half_width[0][lane] = span->start_width / 2;
    block->half_width[1][lane] = (span->end_width - span->start_width) / 2;
}

/* The steps are shared out among the blocks, so that it makes hardly more than it must. */
bench_method ribbon_by_plain_loop(const subject *like, bench_buffer *buffer) {
    ribbon *own = create_ribbon(like, buffer);
    size_t count = own->block_count = (own->span_count + PLAIN_LANES - 1) / PLAIN_LANES;
    size_t steps =
        (size_t)greater(ceil((double)like->triangle_count / 2 / PLAIN_LANES), (double)count);
    own->blocks = bench_allocate(own->run, count, sizeof *own->blocks);
    for (size_t i = 0; i < count; i++)
        own->blocks[i].steps = (uint32_t)((i + 1) * steps / count - i * steps / count);
    for (size_t i = 0; i < count * PLAIN_LANES; i++)
        set_lane(&own->blocks[i / PLAIN_LANES], i % PLAIN_LANES, &own->spans[i % own->span_count]);
    size_t vertices = 2 * steps * PLAIN_LANES;
    bench_reserve(own->run, buffer, vertices * sizeof(trk_vertex));
    return (bench_method){"plain-loop",
                          run_plain_loop,
                          own,
                          .check = check_plain_loop,
                          .work = (double)vertices,
                          .peer = true,
                          .label = "a plain vector loop"};
}

/* ---- Memory ---------------------------------------------------------------------------------- */

typedef struct writer {
    bench_run *run;
    bench_buffer *to;
    char *from; /* NULL to fill */
    size_t size, times;
} writer;

enum { FILLER = 1 };

static void write_bytes(void *state) {
    const volatile writer *own = state; /* or a compiler might copy only once */
    for (size_t i = 0; i < own->times; i++) {
        if (own->from)
            memcpy(own->to->bytes, own->from, own->size);
        else
            memset(own->to->bytes, FILLER, own->size);
    }
}

static void check_bytes(void *state) {
    const writer *own = state;
    const char *bytes = own->to->bytes;
    if (own->size > 0 && (bytes[0] != FILLER || memcmp(bytes, bytes + 1, own->size - 1) != 0))
        bench_wrong(own->run, "the buffer is not filled");
}

bench_method memory_filling(bench_run *run, bench_buffer *buffer, size_t size) {
    writer *own = bench_allocate(run, 1, sizeof *own);
    *own = (writer){run, buffer, NULL, size, 1};
    bench_reserve(run, buffer, size + 1);
    return (bench_method){"memset", write_bytes, own, .check = check_bytes, .peer = true};
}

bench_method memory_copying(bench_run *run, size_t size, size_t times) {
    writer *own = memory_filling(run, bench_allocate(run, 1, sizeof(bench_buffer)), size).state;
    own->from = memset(bench_allocate(run, size, 1), FILLER, size);
    own->times = times;
    return (bench_method){"memcpy",
                          write_bytes,
                          own,
                          .check = check_bytes,
                          .work = (double)times,
                          .bytes = (double)size,
                          .peer = true,
                          .label = "a plain copy"};
}
