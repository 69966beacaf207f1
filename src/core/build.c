/* Builds one chunk: lists its runs of sections for the kernel, then adds the joints. */
#include <string.h>

#include "core/divide.h"
#include "core/joint.h"
#include "core/update.h"

#define DENSE_LEAF 0.06 /* widths long */

struct builder {
    trk_mesh *mesh;
    const struct chunk_plan *plan;
    struct sheet sheet;
    uint32_t section; /* the next to list */
    double
        distance; /* to the start of the span being listed; negative if that is before the chunk */
    size_t run_count, joint_count;
    struct run runs[CHUNK_QUADS + 1];
    struct {
        uint32_t section, span;
    } joints[CHUNK_QUADS + 1];
};

static void add_run(struct builder *builder, size_t index, double t, double dt, uint32_t count) {
    const struct span *span = &builder->mesh->spans[index];
    if (!builder->section) {
        builder->sheet.origin = on_lattice(span_position(span, t), builder->sheet.step);
        builder->distance = t > 0 ? -span_distance(span, t) : 0;
    }
    double v = t > 0 ? builder->distance + span_distance(span, t) : builder->distance;
    builder->runs[builder->run_count++] =
        (struct run){span,
                     t,
                     dt,
                     builder->section,
                     count,
                     (float)v,
                     (float)((double)(index - builder->plan->first_span) + t)};
    builder->section += count;
}

static void add_joint(struct builder *builder, size_t index) {
    if (!(builder->mesh->spans[index].flags & (SPAN_MITRE | SPAN_BEVEL)))
        return;
    builder->joints[builder->joint_count].section = builder->section;
    builder->joints[builder->joint_count++].span = (uint32_t)index;
}

/* Lists a span from one of its steps on. Returns the t at which the chunk is full, or 1. */
static double add_span(struct builder *builder, size_t index, uint32_t skip) {
    const trk_mesh *mesh = builder->mesh;
    const struct span *span = &mesh->spans[index];
    if (!skip) {
        add_joint(builder, index);
        if (span->flags & SPAN_BEVEL)
            add_run(builder, index, 0, 0, BEVEL_QUADS);
    }
    struct piece pieces[MAX_PIECES];
    pieces[0] = (struct piece){0, 1.0 / span->steps, span->steps};
    size_t count = span->flags & SPAN_SPLIT ? tm_span_pieces(mesh, &mesh->scale, span, pieces) : 1;
    for (const struct piece *piece = pieces; piece < pieces + count; piece++) {
        if (skip >= piece->steps) {
            skip -= piece->steps;
            continue;
        }
        uint32_t room = builder->plan->quad_count - builder->section;
        uint32_t steps = piece->steps - skip < room ? piece->steps - skip : room;
        if (steps)
            add_run(builder, index, piece->t + skip * piece->dt, piece->dt, steps);
        if (skip + steps < piece->steps)
            return piece->t + (skip + steps) * piece->dt;
        skip = 0;
    }
    return 1;
}

/* The last section is the next chunk's first, so it comes from the next span where there is one. */
static void add_last_section(struct builder *builder, size_t index, double t) {
    const struct span *span = &builder->mesh->spans[index];
    size_t next = t < 1 ? NO_SPAN : mesh_live_span(builder->mesh, index, true);
    if (t < 1)
        builder->distance += span_distance(span, t);
    struct run run = {.span = span,
                      .t = t,
                      .first = builder->section,
                      .count = 1,
                      .v = (float)builder->distance,
                      .parameter = (float)((double)(index - builder->plan->first_span) + t)};
    if (next != NO_SPAN) {
        add_joint(builder, next);
        run.span = &builder->mesh->spans[next];
        run.t = 0;
    }
    builder->runs[builder->run_count++] = run;
}

static void list_runs(struct builder *builder) {
    const struct chunk_plan *plan = builder->plan;
    size_t end = plan->first_span + (plan->first_step > 0) + plan->span_count, last = 0;
    double t = 1;
    for (size_t index = plan->first_span; index < end && t == 1; index++) {
        struct span *span = &builder->mesh->spans[index];
        uint32_t skip = index == plan->first_span ? plan->first_step : 0;
        if (!skip)
            span->start = builder->distance;
        if (!span->steps)
            continue;
        last = index;
        if (builder->section && !(span->flags & (SPAN_MITRE | SPAN_BEVEL | SPAN_SPLIT))) {
            /* Only a chunk's first span can be cut, so this one is a single run. */
            builder->runs[builder->run_count++] =
                (struct run){span,
                             0,
                             1.0 / span->steps,
                             builder->section,
                             span->steps,
                             (float)builder->distance,
                             (float)(uint32_t)(index - plan->first_span)};
            builder->section += span->steps;
        } else {
            t = add_span(builder, index, skip);
        }
        if (t == 1)
            builder->distance += span->length;
    }
    add_last_section(builder, last, t);
}

/* Checks the quads of spans that may fold, and those that a joint has moved. */
static void flag_folds(const struct builder *builder, struct chunk *chunk) {
    const struct kernel *kernel = builder->mesh->kernel;
    unsigned safe = builder->mesh->profile.ribbon ? SPAN_WIDE_BEND : 0;
    const struct run *last = builder->runs + builder->run_count - 1; /* which has no quads */
    for (const struct run *run = builder->runs; run < last; run++) {
        const struct run *first = run;
        while (run < last && !(run->span->flags & safe))
            run++;
        if (run > first)
            kernel->flag_folds(chunk, &builder->sheet, first->first, run->first);
    }
    for (size_t i = 0; i < builder->joint_count; i++) {
        uint32_t section = builder->joints[i].section;
        uint32_t end =
            section + 1 + span_bevel_quads(&builder->mesh->spans[builder->joints[i].span]);
        kernel->flag_folds(chunk, &builder->sheet, section ? section - 1 : 0,
                           end < chunk->quad_count ? end : chunk->quad_count);
    }
}

void tm_build_chunk(trk_mesh *mesh, const struct chunk_plan *plan, float *planes,
                    struct backlog *backlog) {
    struct chunk *chunk = plan->chunk;
    alignas(CACHE_LINE) float tangents[VECTOR_FLOATS];
    struct builder builder; /* its arrays are too large to clear */
    builder.mesh = mesh;
    builder.plan = plan;
    builder.sheet =
        (struct sheet){planes, tangents, {0, 0, 0}, mesh->scale.step, &mesh->profile, backlog};
    builder.section = 0;
    builder.distance = 0;
    builder.run_count = builder.joint_count = 0;
    list_runs(&builder);

    chunk->origin = builder.sheet.origin;
    chunk->quad_count = plan->quad_count;
    chunk->span_count = plan->span_count;
    chunk->continues = plan->first_step > 0;
    chunk->length = builder.distance;
    chunk->dense =
        chunk->length * LEAF_QUADS < DENSE_LEAF * mesh->scale.typical_width * plan->quad_count;
    chunk->folded = false;
    memset(chunk->backward, 0, sizeof chunk->backward);

    mesh->kernel->sweep(&builder.sheet, builder.runs, builder.run_count);
    for (size_t i = 0; i < builder.joint_count; i++) {
        size_t span = builder.joints[i].span;
        tm_joint_write(&builder.sheet, chunk, builder.joints[i].section,
                       &mesh->spans[mesh_live_span(mesh, span, false)], &mesh->spans[span]);
    }
    pad_edges(planes + PLANE_EDGES, mesh->profile.edge_count, chunk->quad_count);
    flag_folds(&builder, chunk);
    mesh->kernel->bound(chunk, planes + PLANE_EDGES);
}
