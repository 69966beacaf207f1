/* The emit stage: planes become vertices, written strictly forwards. For a ribbon a lane is a
 * section, and for any other profile it is a column. */
#ifndef CORE_KERNEL_EMIT_H
#define CORE_KERNEL_EMIT_H

#include "core/kernel/kernel.h"
#include "core/kernel/wide3.h"

enum {
    STREAM_ALIGNMENT = LANES == 16 ? 64 : 32,
    FETCH_AHEAD = 3072,              /* bytes of vertices */
    OUTLET_SECTIONS = 16,            /* at a time */
    OUTLET_LAG = 2 * OUTLET_SECTIONS /* a load would wait for a store that is more recent */
};

struct emitted_sections {
    const struct sections *sections;
    const float *edges;
    uint32_t first_section, section_count;
    bool start_cap, end_cap;
};

struct output {
    char *to;
    bool packed, stream;
    float v_scale; /* for the packed layout */
};

/* LANES vertices, transposed: rows k hold vertices k, 4 + k and so on. */
struct vertices {
    wide heads[4], tails[4]; /* the first four words, and the rest */
    wide_int packed_tails;
};

INLINE wide_int quantise(wide value, int32_t mask) {
    return __builtin_convertvector(wide_round(value), wide_int) & mask;
}

INLINE struct vertices transpose_vertices(struct output out, wide3 position, wide3 normal, wide u,
                                          wide v) {
    struct vertices vertices = {0};
    if (out.packed) {
        wide3 n = w3_scale(normal, wide_all(TRK_PACKED_NORMAL_SCALE));
        wide_int word = quantise(n.x, 1023) | quantise(n.y, 1023) << 10 | quantise(n.z, 1023) << 20;
        wide_transpose(position.x, position.y, position.z, (wide)word, vertices.heads);
        v = wide_min(v * out.v_scale, wide_all(TRK_PACKED_V_SCALE));
        vertices.packed_tails = quantise(u * TRK_PACKED_U_SCALE, 65535) | quantise(v, 65535) << 16;
    } else {
        wide_transpose(position.x, position.y, position.z, normal.x, vertices.heads);
        wide_transpose(normal.y, normal.z, u, v, vertices.tails);
    }
    return vertices;
}

INLINE void put_vertex(struct output *out, const struct vertices *vertices, int lane) {
    if (out->packed) {
        four head = wide_four(vertices->heads[lane % 4], lane / 4);
        int32_t tail = vertices->packed_tails[lane];
        memcpy(out->to, &head, sizeof head);
        memcpy(out->to + sizeof head, &tail, sizeof tail);
        out->to += sizeof(trk_packed_vertex);
    } else {
        store_fours((float *)out->to, vertices->heads[lane % 4], vertices->tails[lane % 4],
                    lane / 4, out->stream);
        out->to += sizeof(trk_vertex);
    }
}

INLINE void put_ribbon_sections(struct output *out, const struct emitted_sections *source,
                                uint32_t first, uint32_t count) {
    wide3 normal = w3_load(source->sections->normals + first);
    wide v = wide_load(source->sections->v + first);
    struct vertices left =
        transpose_vertices(*out, w3_load(source->edges + first), normal, wide_all(0), v);
    struct vertices right = transpose_vertices(*out, w3_load(source->edges + VECTOR_FLOATS + first),
                                               normal, wide_all(1), v);
    UNROLLED
    for (int lane = 0; lane < LANES; lane++) {
        if ((uint32_t)lane < count) {
            put_vertex(out, &left, lane);
            put_vertex(out, &right, lane);
        }
    }
}

#define LEAST_NORMAL 1e-12f /* points up where an outline doubles back, and its normals cancel */

#define ONLY_U(i) 0, 0, 1, 0

/* The same for LANES sections in the standard layout, in which each fills one line of the cache. */
INLINE void put_ribbon_lines(struct output *out, const struct emitted_sections *source,
                             uint32_t first) {
    enum { LINE_VECTORS = CACHE_LINE / sizeof(wide) };
    wide3 left = w3_load(source->edges + first),
          right = w3_load(source->edges + VECTOR_FLOATS + first);
    wide3 normal = w3_load(source->sections->normals + first);
    wide lefts[4], rights[4], tails[4], lines[4][4];
    wide_transpose(left.x, left.y, left.z, normal.x, lefts);
    wide_transpose(right.x, right.y, right.z, normal.x, rights);
    wide_transpose(normal.y, normal.z, wide_all(0), wide_load(source->sections->v + first), tails);
    const wide_int right_u = (wide_int)(wide){EACH_FOUR(ONLY_U)};
    UNROLLED
    for (int k = 0; k < 4; k++)
        wide_zip_fours(lefts[k], tails[k], rights[k], (wide)((wide_int)tails[k] | right_u),
                       lines[k]);
    UNROLLED
    for (int lane = 0; lane < LANES; lane++, out->to += CACHE_LINE) {
        if (!out->stream)
            __builtin_prefetch(out->to + FETCH_AHEAD, 1);
        UNROLLED
        for (int i = 0; i < LINE_VECTORS; i++)
            wide_put((float *)out->to + i * LANES, lines[lane % 4][lane / 4 * LINE_VECTORS + i],
                     out->stream);
    }
}

INLINE void emit_ribbon(struct emitted_sections source, struct output out) {
    uint32_t i = source.first_section;
    out.to += 2 * sizeof(trk_vertex) * i;
    for (; i + LANES <= source.section_count; i += LANES) {
        if (out.packed)
            put_ribbon_sections(&out, &source, i, LANES);
        else
            put_ribbon_lines(&out, &source, i);
    }
    if (i < source.section_count)
        put_ribbon_sections(&out, &source, i, source.section_count - i);
}

/* See struct outlet. */
NOT_INLINE void feed_outlet(struct sections *sections) {
    struct outlet *outlet = &sections->outlet;
    uint32_t first = outlet->done;
    outlet->done += OUTLET_SECTIONS;
    if (outlet->next_planes) {
        UNROLLED
        for (int plane = 0; plane < 1 + 3 * 2; plane++)
            __builtin_prefetch(outlet->next_planes + plane * PLANE_FLOATS + first, 1, 2);
    }
    const struct emitted_sections source = {.sections = sections,
                                            .edges = sections_edge(sections, EDGE_LEFT),
                                            .first_section = first,
                                            .section_count = first + OUTLET_SECTIONS};
    if (outlet->vertices && outlet->stream && (uintptr_t)outlet->vertices % STREAM_ALIGNMENT == 0)
        emit_ribbon(source, (struct output){(char *)outlet->vertices, false, true, 0});
    else if (outlet->vertices)
        emit_ribbon(source, (struct output){(char *)outlet->vertices, false, false, 0});
}

INLINE void feed_outlet_until(struct sections *sections, uint32_t end) {
    while (!sections->with_centres && end >= sections->outlet.done + OUTLET_LAG)
        feed_outlet(sections);
}

INLINE wide3 in_all_lanes(const float *planes) {
    return w3_of(wide_all(planes[0]), wide_all(planes[PLANE_FLOATS]),
                 wide_all(planes[2 * PLANE_FLOATS]));
}

/* One section of a profile, as <trackmesh/sweep.h> defines it. `cap` is 0, or the sign of a cap's
 * normal along the path. */
INLINE void put_row(struct output *out, const struct emitted_sections *source,
                    const struct profile *profile, uint32_t section, float cap) {
    const struct sections *sections = source->sections;
    const float *edges = source->edges + section;
    wide3 left = in_all_lanes(edges), right = in_all_lanes(edges + VECTOR_FLOATS);
    wide3 past_left = w3_sub(in_all_lanes(edges + EDGE_OUTER_LEFT * VECTOR_FLOATS), left);
    wide3 past_right = w3_sub(in_all_lanes(edges + EDGE_OUTER_RIGHT * VECTOR_FLOATS), right);
    wide3 centre = in_all_lanes(sections->centres + section),
          side = in_all_lanes(sections->sides + section);
    wide3 up = in_all_lanes(sections->normals + section), across = w3_sub(left, right);
    wide3 unit_side = w3_unit(side);
    wide width = w3_length(across), step = wide_all((float)sections->step), steps = 1 / step;
    wide to_left = w3_length(w3_sub(left, centre)), to_right = w3_length(w3_sub(right, centre));

    for (uint32_t first = 0; first < profile->column_count; first += LANES) {
        const struct column_lanes *lanes = &profile->lanes[first / COLUMN_LANES];
#define COLUMNS(field) wide_load(lanes->field + first % COLUMN_LANES)
        wide3 anchor = w3_scale(centre, COLUMNS(anchor[TRK_ANCHOR_CENTRE]));
        anchor = w3_add_scaled(anchor, left, COLUMNS(anchor[TRK_ANCHOR_LEFT]));
        anchor = w3_add_scaled(anchor, right, COLUMNS(anchor[TRK_ANCHOR_RIGHT]));
        wide3 offset = w3_scale(across, COLUMNS(across_share));
        offset = w3_add_scaled(offset, past_left, COLUMNS(outer_left_share));
        offset = w3_add_scaled(offset, past_right, COLUMNS(outer_right_share));
        offset = w3_add_scaled(offset, side, COLUMNS(across));
        offset = w3_add_scaled(offset, up, wide_fma(COLUMNS(up_share), width, COLUMNS(up)));
        wide3 position = w3_add_scaled(anchor, w3_round(w3_scale(offset, steps)), step);

        wide n[2];
        for (int k = 0; k < 2; k++)
            n[k] = wide_fma(to_right, COLUMNS(normal_per_right[k]),
                            wide_fma(to_left, COLUMNS(normal_per_left[k]), COLUMNS(normal[k])));
        n[1] += LEAST_NORMAL;
        wide3 normal = w3_unit(cap != 0 ? w3_scale(w3_cross(side, up), wide_all(cap))
                                        : w3_add_scaled(w3_scale(unit_side, n[0]), up, n[1]));
        struct vertices vertices =
            transpose_vertices(*out, position, normal, COLUMNS(u), wide_all(sections->v[section]));
#undef COLUMNS
        for (int line = 0; line < LANES / 2 && !out->stream; line++)
            __builtin_prefetch(out->to + FETCH_AHEAD + line * CACHE_LINE, 1);
        UNROLLED
        for (int lane = 0; lane < LANES; lane++)
            if (first + (uint32_t)lane < profile->column_count)
                put_vertex(out, &vertices, lane);
    }
}

INLINE void emit_profile(struct emitted_sections source, const struct profile *profile,
                         struct output out) {
    /* Caps go through the same instructions as their sections, so that they meet them exactly. */
    uint32_t count = source.section_count, row_count = count + source.start_cap + source.end_cap;
    for (uint32_t row = 0; row < row_count; row++) {
        bool start = row == count && source.start_cap;
        put_row(&out, &source, profile,
                row < count ? row
                : start     ? 0
                            : count - 1,
                row < count ? 0.0f
                : start     ? -1.0f
                            : 1.0f);
    }
}

/* Copies whole vectors past the cache, and the odd bytes at either end as usual. */
static void stream_bytes(void *to, const void *from, size_t size) {
    size_t done = -(uintptr_t)to % sizeof(wide);
    done = done < size ? done : size;
    memcpy(to, from, done);
    for (; done + sizeof(wide) <= size; done += sizeof(wide))
        wide_put((float *)((char *)to + done),
                 wide_load((const float *)((const char *)from + done)), true);
    memcpy((char *)to + done, (const char *)from + done, size - done);
}

/* Packed vertices do not fill whole vectors, so to be streamed they are gathered in a buffer. */
static void emit_packed_ribbon(const struct emitted_sections *source, struct output out) {
    trk_packed_vertex buffer[2 * (CHUNK_QUADS + 1)];
    emit_ribbon(*source,
                (struct output){out.stream ? (char *)buffer : out.to, true, false, out.v_scale});
    if (out.stream)
        stream_bytes(out.to, buffer, 2 * source->section_count * sizeof *buffer);
}

static void emit_chunk(const struct sections *sections, const struct profile *profile,
                       const struct emit_options *options, void *vertices) {
    const struct outlet *outlet = &sections->outlet;
    assert(!outlet->vertices || outlet->vertices == vertices);
    const struct emitted_sections *source =
        &(struct emitted_sections){sections,
                                   sections_edge(sections, EDGE_LEFT),
                                   outlet->vertices ? outlet->done : 0,
                                   options->section_count,
                                   options->start_cap,
                                   options->end_cap};
    bool packed = options->layout == TRK_LAYOUT_PACKED;
    float v_scale = packed && options->length > 0 ? TRK_PACKED_V_SCALE / options->length : 0;
    bool stream = options->stream && (packed || (uintptr_t)vertices % STREAM_ALIGNMENT == 0);
    /* Constant options give each common case a loop of its own. */
    if (!profile->ribbon)
        emit_profile(*source, profile, (struct output){vertices, packed, stream, v_scale});
    else if (packed)
        emit_packed_ribbon(source, (struct output){vertices, true, stream, v_scale});
    else if (stream)
        emit_ribbon(*source, (struct output){vertices, false, true, 0});
    else
        emit_ribbon(*source, (struct output){vertices, false, false, 0});
}

#endif
