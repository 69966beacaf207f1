/* Reads bytes as a mesh's options and a sequence of splices. The mesh must stay finite and joined,
 * answer queries, and end as a fresh one would. */
#include <stdlib.h>
#include <trackmesh/trackmesh.h>

#include "core/mesh/mesh.h"

enum { MOST_SPLICES = 24, MOST_INSERTED = 7, MOST_VERTICES = 259 * 40 };

struct input {
    const uint8_t *bytes;
    size_t size;
    double unit; /* the size of the track */
};

static void expect(bool condition) {
    if (!condition)
        abort();
}

static uint8_t next_byte(struct input *input) {
    if (!input->size)
        return 0;
    input->size--;
    return *input->bytes++;
}

/* Few values, so that repeats, reversals and exact verticals are common. */
static double next_number(struct input *input) {
    return (next_byte(input) % 32 - 16) * input->unit;
}

static trk_vec3 next_vector(struct input *input) {
    trk_vec3 vector;
    vector.x = next_number(input);
    vector.y = next_number(input);
    vector.z = next_number(input);
    return vector;
}

static trk_knot next_knot(struct input *input) {
    uint8_t choice = next_byte(input);
    trk_knot knot = {.position = next_vector(input), .flags = choice & 128 ? choice % 8 : 0};
    knot.position.z *= (choice & 8) != 0;
    knot.width_left = input->unit * (choice & 16 ? next_byte(input) % 8 : 1);
    knot.width_right = input->unit * (choice & 32 ? next_byte(input) % 8 : 1);
    knot.bank = choice & 64 ? (next_byte(input) % 16 - 8) * PI / 4 : 0;
    trk_vec3 *vectors[] = {&knot.in, &knot.out, &knot.up};
    for (int i = 0; i < 3; i++)
        if (knot.flags >> i & 1)
            *vectors[i] = next_vector(input);
    return knot;
}

static void splice(trk_path *path, struct input *input) {
    size_t count = trk_path_describe(path).knot_count, first = next_byte(input) % (count + 1);
    uint8_t choice = next_byte(input);
    trk_knot knots[MOST_INSERTED];
    size_t inserted = choice % (MOST_INSERTED + 1);
    for (size_t i = 0; i < inserted; i++)
        knots[i] = next_knot(input);
    trk_path_splice(path, first, choice >> 6, knots, inserted, NULL); /* it may be refused */
}

static trk_vec3 position_of(const trk_vertex *vertex, const trk_chunk *chunk) {
    const float *p = vertex->position;
    return v3_add(chunk->origin, (trk_vec3){p[0], p[1], p[2]});
}

static void check_chunks(const trk_mesh *mesh) {
    static trk_vertex vertices[MOST_VERTICES];
    trk_mesh_info info = trk_mesh_describe(mesh);
    expect(info.slot_vertices <= MOST_VERTICES);
    trk_chunk chunk;
    trk_vec3 end = {0};
    for (uint32_t id = info.first_chunk; trk_mesh_chunk(mesh, id, &chunk); id = chunk.next) {
        size_t count = trk_mesh_emit_chunk(mesh, id, TRK_LAYOUT_STANDARD, vertices);
        for (const trk_vertex *vertex = vertices; vertex < vertices + count; vertex++) {
            const float *n = vertex->normal;
            expect(isfinite(v3_length(position_of(vertex, &chunk)) + vertex->v));
            expect(fabs(v3_length((trk_vec3){n[0], n[1], n[2]}) - 1) < 1e-3);
        }
        expect(id == info.first_chunk || v3_distance(end, position_of(vertices, &chunk)) == 0);
        end = position_of(&vertices[(chunk.section_count - 1) * info.column_count], &chunk);
    }
}

static void check_queries(const trk_mesh *mesh, double unit) {
    double length = trk_mesh_describe(mesh).length;
    trk_location last = trk_mesh_locate(mesh, 0, 0);
    for (int i = 0; i <= 4 && length > 0; i++) {
        trk_vec3 at = trk_mesh_place(mesh, length * i / 4, unit * (i - 2));
        trk_locate_desc desc = {.follow = i % 2, .previous = &last};
        trk_mesh_locate_points(mesh, (const double[]){at.x, at.y}, 1, &desc, &last);
        expect(isfinite(last.d + last.z + last.margin) && last.s >= 0 &&
               last.s <= 1.000001 * length);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    struct input input = {bytes, size, 1};
    uint8_t shape = next_byte(&input), options = next_byte(&input);
    input.unit = pow(10, next_byte(&input) % 8 - 3);
    trk_path_desc empty = {.closed = shape & 1,
                           .curve = shape & 64 ? TRK_CURVE_SMOOTH : shape >> 1 & 1,
                           .frame = (trk_frame)(shape / 4 % 3),
                           .heights = shape >> 7};
    trk_mesh_desc desc = {.subdivisions = (uint32_t)(options % 4 * options % 4 * 11 + options % 2),
                          .max_error = input.unit / 4,
                          .typical_width = 2 * input.unit,
                          .profile.kind = options & 128 ? options >> 2 & 3 : TRK_PROFILE_RIBBON,
                          .threads = 1,
                          .isa = options & 64 ? TRK_ISA_BASELINE : TRK_ISA_BEST};
    trk_path *path = trk_path_create(&empty, NULL);
    trk_mesh *mesh = trk_mesh_create(path, &desc, NULL);
    for (int i = 0; i < MOST_SPLICES && input.size; i++) {
        splice(path, &input);
        if (next_byte(&input) % 4)
            expect(trk_mesh_update(mesh, NULL) && !tm_mesh_find_fault(mesh));
    }
    expect(trk_mesh_update(mesh, NULL) && !tm_mesh_find_fault(mesh));
    check_chunks(mesh);
    check_queries(mesh, input.unit);

    trk_mesh *fresh = trk_mesh_create(path, &desc, NULL);
    trk_mesh_info a = trk_mesh_describe(mesh), b = trk_mesh_describe(fresh);
    expect(fabs(a.length - b.length) <= 1e-9 * b.length);
    expect(a.vertex_count == b.vertex_count &&
           (!a.vertex_count || a.lattice_step == b.lattice_step));
    trk_mesh_destroy(fresh);
    trk_mesh_destroy(mesh);
    trk_path_destroy(path);
    return 0;
}
