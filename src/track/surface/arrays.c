/* The welded mesh of a whole track, in the caller's arrays. One path is welded at a time, so the
 * library never holds a second copy of the whole. */
#include <string.h>
#include <trackmesh/physics.h>

#include "base/fail.h"
#include "track/surface/meshed.h"
#include "track/surface/weld.h"

/* Positions are floats, so areas are judged in floats. */
static weld_desc options_of(const trk_weld_desc *desc) {
    const trk_weld_desc defaults = {0};
    desc = desc ? desc : &defaults;
    return (weld_desc){.z_up = !desc->y_up, .single = true, .origin = desc->origin};
}

static bool check_origin(const weld_desc *options, trk_error *error) {
    trk_vec3 at = options->origin;
    return fabs(at.x) + fabs(at.y) + fabs(at.z) <= 3 * TRK_MAX_COORDINATE ||
           FAIL(error, TRK_ERROR_INPUT, "the origin of the mesh is out of range");
}

bool trk_meshed_weld_counts(const trk_meshed *meshed, const trk_weld_desc *desc,
                            trk_weld_counts *counts, trk_error *error) {
    weld_desc options = options_of(desc);
    trk_weld_counts sum = {0};
    bool done = check_origin(&options, error);
    for (size_t index = 0; done && index < meshed->path_count; index++) {
        surface welded;
        done = tm_weld(&welded, meshed, index, &options, error);
        sum.vertex_count += welded.vertex_count;
        sum.triangle_count += welded.index_count / 3;
        tm_surface_free(&welded);
    }
    if (done)
        *counts = sum;
    return done;
}

static void put(trk_strided array, size_t index, const void *value, size_t size) {
    if (array.first)
        memcpy((char *)array.first + index * (array.stride ? array.stride : size), value, size);
}

static void put_vertices(const trk_weld_arrays *arrays, size_t first, const surface *welded) {
    for (size_t i = 0; i < welded->vertex_count; i++) {
        const surface_vertex *vertex = &welded->vertices[i];
        const float position[3] = {(float)vertex->position.x, (float)vertex->position.y,
                                   (float)vertex->position.z};
        put(arrays->positions, first + i, position, sizeof position);
        put(arrays->normals, first + i, vertex->normal, sizeof vertex->normal);
        put(arrays->uvs, first + i, vertex->uv, sizeof vertex->uv);
        if (welded->tangents)
            put(arrays->tangents, first + i, welded->tangents[i], sizeof welded->tangents[i]);
    }
}

static void put_triangles(const trk_weld_arrays *arrays, const trk_weld_counts *before,
                          const surface *welded, uint32_t path) {
    for (size_t i = 0; i < welded->index_count / 3; i++) {
        const uint32_t *own = &welded->indices[3 * i], base = (uint32_t)before->vertex_count;
        const uint32_t corners[3] = {base + own[0], base + own[1], base + own[2]};
        const uint32_t material = welded->vertices[own[0]].material;
        put(arrays->indices, before->triangle_count + i, corners, sizeof corners);
        put(arrays->materials, before->triangle_count + i, &material, sizeof material);
        put(arrays->paths, before->triangle_count + i, &path, sizeof path);
    }
}

static bool put_path(const trk_weld_arrays *arrays, trk_weld_counts *written, surface *welded,
                     uint32_t path, trk_error *error) {
    if (welded->vertex_count > arrays->room.vertex_count - written->vertex_count ||
        welded->index_count / 3 > arrays->room.triangle_count - written->triangle_count)
        return FAIL(error, TRK_ERROR_INPUT,
                    "the arrays have less room than trk_meshed_weld_counts asks for");
    if (arrays->tangents.first && !tm_surface_add_tangents(welded, false))
        return fail_memory(error);
    put_vertices(arrays, written->vertex_count, welded);
    put_triangles(arrays, written, welded, path);
    written->vertex_count += welded->vertex_count;
    written->triangle_count += welded->index_count / 3;
    return true;
}

/* Every value is made of 32-bit words. */
static bool fits(trk_strided array, size_t words) {
    return !array.first || array.stride == 0 || array.stride >= words * sizeof(uint32_t);
}

bool trk_meshed_weld(const trk_meshed *meshed, const trk_weld_desc *desc,
                     const trk_weld_arrays *arrays, trk_error *error) {
    if (!fits(arrays->positions, 3) || !fits(arrays->normals, 3) || !fits(arrays->tangents, 4) ||
        !fits(arrays->uvs, 2) || !fits(arrays->indices, 3) || !fits(arrays->materials, 1) ||
        !fits(arrays->paths, 1))
        return FAIL(error, TRK_ERROR_INPUT, "a stride is less than the size of its value");
    weld_desc options = options_of(desc);
    trk_weld_counts written = {0};
    bool done = check_origin(&options, error);
    for (uint32_t index = 0; done && index < meshed->path_count; index++) {
        surface welded;
        done = tm_weld(&welded, meshed, index, &options, error) &&
               put_path(arrays, &written, &welded, index, error);
        tm_surface_free(&welded);
    }
    return done;
}
