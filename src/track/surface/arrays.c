/* The welded mesh of a whole track, written a chunk at a time into the caller's arrays. */
#include <trackmesh/physics.h>

#include "base/fail.h"
#include "track/surface/meshed.h"
#include "track/surface/weld.h"

/* Where the next value goes. */
typedef struct array_cursor {
    char *at;
    size_t stride;
} array_cursor;

/* Every value is made of 32-bit words. */
static array_cursor cursor_at(trk_strided array, size_t words, size_t index) {
    size_t stride = array.stride ? array.stride : words * sizeof(uint32_t);
    return (array_cursor){array.first ? (char *)array.first + index * stride : NULL, stride};
}

static inline void put(array_cursor *to, const void *value, size_t size) {
    memcpy(to->at, value, size);
    to->at += to->stride;
}

static inline void put_vector(array_cursor *to, trk_vec3 value) {
    const float x = (float)value.x, y = (float)value.y, z = (float)value.z;
    memcpy(to->at, &x, sizeof x);
    memcpy(to->at + sizeof x, &y, sizeof y);
    memcpy(to->at + 2 * sizeof x, &z, sizeof z);
    to->at += to->stride;
}

/* The arrays could alias anything, so what the loop needs is read before it. */
static void put_vertices(const trk_weld_arrays *arrays, size_t first, const welder *job) {
    array_cursor positions = cursor_at(arrays->positions, 3, first),
                 normals = cursor_at(arrays->normals, 3, first);
    array_cursor tangents = cursor_at(arrays->tangents, 4, first),
                 uvs = cursor_at(arrays->uvs, 2, first);
    const trk_vertex *own = job->mesh->vertices, *end = own + job->mesh->vertex_count;
    const uint32_t *number = job->numbers;
    const trk_vec3 shift = job->shift;
    const double s = job->s;
    const bool z_up = job->desc->z_up;
    for (uint32_t next = job->first_number; own < end; own++) {
        if (*number++ != next)
            continue;
        next++;
        if (positions.at)
            put_vector(&positions, to_file_axes(v3_add(shift, position_of(own)), z_up));
        if (normals.at)
            put_vector(&normals, to_file_axes(unit_normal(own), z_up));
        if (uvs.at)
            put(&uvs, (float[]){own->u, (float)(s + own->v)}, sizeof(float[2]));
        if (tangents.at) {
            float tangent[4];
            put_tangent(job, (size_t)(own - job->mesh->vertices), tangent);
            put(&tangents, tangent, sizeof tangent);
        }
    }
}

/* `base` is the path's first vertex. */
static void put_triangles(const trk_weld_arrays *arrays, size_t first, const welder *job,
                          uint32_t base, uint32_t path) {
    array_cursor indices = cursor_at(arrays->indices, 3, first),
                 paths = cursor_at(arrays->paths, 1, first);
    array_cursor materials = cursor_at(arrays->materials, 1, first);
    const uint32_t *numbers = job->numbers, *end = job->indices + job->index_count;
    const uint8_t *vertex_materials = job->mesh->materials;
    for (const uint32_t *own = job->indices; indices.at && own < end; own += 3) {
        for (size_t i = 0; i < 3; i++)
            memcpy(indices.at + i * sizeof base, &(uint32_t){base + numbers[own[i]]}, sizeof base);
        indices.at += indices.stride;
    }
    for (const uint32_t *own = job->indices; materials.at && own < end; own += 3)
        put(&materials, &(uint32_t){vertex_materials[*own]}, sizeof(uint32_t));
    for (const uint32_t *own = job->indices; paths.at && own < end; own += 3)
        put(&paths, &path, sizeof path);
}

/* With no arrays, it only counts. Positions are floats, so areas are judged in floats. */
static bool weld_all(const trk_meshed *meshed, const trk_weld_desc *desc,
                     const trk_weld_arrays *arrays, trk_weld_counts *counts, trk_error *error) {
    const weld_desc options = {.z_up = !desc || !desc->y_up,
                               .single = true,
                               .with_tangents = arrays && arrays->tangents.first,
                               .origin = desc ? desc->origin : (trk_vec3){0}};
    trk_vec3 at = options.origin;
    if (!(fabs(at.x) + fabs(at.y) + fabs(at.z) <= 3 * TRK_MAX_COORDINATE))
        return FAIL(error, TRK_ERROR_INPUT, "the origin of the mesh is out of range");
    welder job = {.meshed = meshed, .desc = &options, .only_counts = !arrays};
    trk_weld_counts sum = {0};
    bool fits = true;
    for (uint32_t index = 0; fits && index < meshed->path_count; index++) {
        for (tm_welder_start(&job, index); fits && tm_welder_next(&job);
             sum.triangle_count += job.index_count / 3) {
            fits = !arrays ||
                   (sum.vertex_count + job.number_count <= arrays->room.vertex_count &&
                    sum.triangle_count + job.index_count / 3 <= arrays->room.triangle_count);
            if (!arrays || !fits)
                continue;
            put_vertices(arrays, sum.vertex_count + job.first_number, &job);
            put_triangles(arrays, sum.triangle_count, &job, (uint32_t)sum.vertex_count, index);
        }
        sum.vertex_count += job.number_count;
    }
    tm_welder_free(&job);
    if (job.out_of_memory)
        return fail_memory(error);
    *counts = sum;
    return fits || FAIL(error, TRK_ERROR_INPUT,
                        "the arrays have less room than trk_meshed_weld_counts asks for");
}

bool trk_meshed_weld_counts(const trk_meshed *meshed, const trk_weld_desc *desc,
                            trk_weld_counts *counts, trk_error *error) {
    return weld_all(meshed, desc, NULL, counts, error);
}

static bool has_room(trk_strided array, size_t words) {
    return !array.first || array.stride == 0 || array.stride >= words * sizeof(uint32_t);
}

bool trk_meshed_weld(const trk_meshed *meshed, const trk_weld_desc *desc,
                     const trk_weld_arrays *arrays, trk_error *error) {
    if (!has_room(arrays->positions, 3) || !has_room(arrays->normals, 3) ||
        !has_room(arrays->tangents, 4) || !has_room(arrays->uvs, 2) ||
        !has_room(arrays->indices, 3) || !has_room(arrays->materials, 1) ||
        !has_room(arrays->paths, 1))
        return FAIL(error, TRK_ERROR_INPUT, "a stride is less than the size of its value");
    return weld_all(meshed, desc, arrays, &(trk_weld_counts){0}, error);
}
