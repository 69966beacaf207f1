/* Writing Wavefront OBJ. It numbers positions apart from normals and UVs, so a position is written
 * once even at a hard edge or a loop's seam, and a closed profile stays watertight. */
#include <stdlib.h>

#include "base/fail.h"
#include "base/random.h"
#include "io/write/writing.h"
#include "track/meshed/weld.h"
#include "track/text.h"

enum { MAX_DECIMALS = 30 };

/* OBJ counts from 1, through the whole file. */
typedef struct totals {
    size_t positions, vertices;
} totals;

static size_t hash_position(trk_vec3 position) {
    const double parts[] = {position.x + 0.0, position.y + 0.0, position.z + 0.0}; /* no -0 */
    uint64_t hash = 0;
    for (size_t i = 0; i < 3; i++) {
        uint64_t bits;
        memcpy(&bits, &parts[i], sizeof bits);
        bits ^= hash;
        hash = random_bits(&bits);
    }
    return (size_t)hash;
}

/* For each vertex, the number of its position, counted from 0 in the order of first use. */
static uint32_t *number_positions(const surface *welded) {
    size_t slot_count = 2 * welded->vertex_count;
    uint32_t *slots = calloc(slot_count, sizeof *slots); /* a vertex's index + 1 */
    uint32_t *numbers = slots ? calloc(welded->vertex_count, sizeof *numbers) : NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; numbers && i < welded->vertex_count; i++) {
        trk_vec3 position = welded->vertices[i].position;
        size_t slot = hash_position(position) % slot_count;
        while (slots[slot] && v3_distance(welded->vertices[slots[slot] - 1].position, position) > 0)
            slot = (slot + 1) % slot_count;
        numbers[i] = slots[slot] ? numbers[slots[slot] - 1] : count++;
        slots[slot] = i + 1;
    }
    free(slots);
    return numbers;
}

/* A name ends at white space, # starts a comment, and \ joins two lines. */
static void print_name(const writing *to, size_t path) {
    const char *name = trk_track_details(to->track, path).name;
    fputs("o ", to->stream);
    if (*name == '\0')
        fprintf(to->stream, "path_%zu", path);
    for (; *name; name++)
        fputc((unsigned char)*name <= ' ' || strchr("#\\\x7f", *name) ? '_' : *name, to->stream);
    fputc('\n', to->stream);
}

static void print_surface(const writing *to, size_t path, const surface *welded,
                          const uint32_t *numbers, totals *before) {
    /* A tenth of a lattice step keeps distinct positions distinct. */
    double lattice_step = trk_mesh_describe(to->meshes[path]).lattice_step;
    int n = (int)clamp(1 - floor(log10(lattice_step)), 0, MAX_DECIMALS);
    size_t work = welded->vertex_count + welded->index_count / 3;
    size_t done = 0;
    size_t positions = 0;
    print_name(to, path);
    for (size_t i = 0; i < welded->vertex_count && tm_writing_continues(to, path, done++, work);
         i++) {
        const surface_vertex *v = &welded->vertices[i];
        if (numbers[i] == positions) {
            fprintf(to->stream, "v %.*f %.*f %.*f\n", n, v->position.x, n, v->position.y, n,
                    v->position.z);
            positions++;
        }
        fprintf(to->stream, "vt %.6g %.*f\nvn %.6f %.6f %.6f\n", v->uv[0], n, v->uv[1],
                v->normal[0], v->normal[1], v->normal[2]);
    }
    for (size_t i = 0; i < welded->index_count && tm_writing_continues(to, path, done++, work);) {
        fputc('f', to->stream);
        for (size_t end = i + 3; i < end; i++) {
            size_t vertex = before->vertices + welded->indices[i] + 1;
            fprintf(to->stream, " %zu/%zu/%zu", before->positions + numbers[welded->indices[i]] + 1,
                    vertex, vertex);
        }
        fputc('\n', to->stream);
    }
    before->positions += positions;
    before->vertices += welded->vertex_count;
}

static bool print_path(const writing *to, size_t path, totals *before) {
    surface welded = {0};
    bool done = tm_surface_build(&welded, to->meshes[path], &(surface_desc){.z_up = to->desc->z_up},
                                 to->error);
    if (done && welded.vertex_count > 0) {
        uint32_t *numbers = number_positions(&welded);
        done = numbers || fail_memory(to->error);
        if (numbers)
            print_surface(to, path, &welded, numbers, before);
        free(numbers);
    }
    tm_surface_free(&welded);
    return done;
}

bool tm_write_obj(const writing *to) {
    totals before = {0};
    fprintf(to->stream, "# trackmesh: metres, %c up\n", to->desc->z_up ? 'Z' : 'Y');
    for (size_t i = 0; i < to->path_count; i++)
        if (!print_path(to, i, &before))
            return false;
    return before.vertices > 0 || FAIL(to->error, TRK_ERROR_INPUT, NO_AREA_TEXT);
}
