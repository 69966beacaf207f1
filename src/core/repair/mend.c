/* The points of an edge as a mend leaves it, for judging the mend and for making it. */
#include "core/repair/mend.h"

static void put_trims(struct mends trims, struct mended_part *part) {
    int32_t first = number_at(&part->start), last = first + (int32_t)part->steps;
    for (size_t i = first_mend_after(trims, first);
         i < trims.count && number_at(&trims.items[i].start) < last; i++) {
        const struct mend *trim = &trims.items[i];
        trk_vec3 point = v3_sub(trim->point, part->start.chunk->origin);
        int32_t from = number_at(&trim->start) + 1, to = trim->end <= last ? trim->end : last + 1;
        for (int32_t k = from > first ? from - first : 0; k < to - first; k++) {
            part->points[0][k] = (float)point.x;
            part->points[1][k] = (float)point.y;
            part->points[2][k] = (float)point.z;
        }
    }
}

static void put_ramp(const struct mend *ramp, double step, struct mended_part *part) {
    const float *x = part->points[0], *y = part->points[1];
    float *z = part->points[2];
    int32_t first = number_at(&part->start);
    uint32_t last = part->steps - (first + (int32_t)part->steps == ramp->end);
    double base = part->start.chunk->origin.z, slope = ramp->slope / step;
    double height = first == number_at(&ramp->start) ? (base + z[0]) / step : part->height;
    for (uint32_t i = 0; i <= last; i++) {
        float dx = i ? x[i] - x[i - 1] : 0, dy = i ? y[i] - y[i - 1] : 0;
        height += slope * sqrtf(dx * dx + dy * dy);
        z[i] = (float)(nearest_whole(height) * step - base);
    }
    part->height = height;
}

bool tm_next_part(const struct trimmed_edge *edge, const struct mend *mend,
                  struct mended_part *part) {
    struct cursor *start = &part->start;
    start->section += part->steps;
    uint32_t left = (uint32_t)(mend->end - number_at(start));
    if (!left)
        return false;
    prepare_step(edge->mesh->tree, start, true);
    const struct chunk *chunk = start->chunk;
    uint32_t room = chunk->content.quad_count - start->section;
    room = room < PART_STEPS ? room : PART_STEPS;
    part->steps = left < room ? left : room;
    const float *swept = swept_points(start, mend->edge);
    for (uint32_t i = 0; i <= part->steps; i += 4) /* a chunk's planes are followed by its marks */
        for (size_t axis = 0; axis < 3; axis++)
            memcpy(&part->points[axis][i], swept + axis * chunk->stride + i, 4 * sizeof *swept);
    put_trims(edge->trims, part);
    if (mend->is_ramp)
        put_ramp(mend, edge->mesh->settings->scale.step, part);
    return true;
}
