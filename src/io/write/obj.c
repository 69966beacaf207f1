/* Writing Wavefront OBJ. It numbers positions apart from normals and UVs, so a position is written
 * once even at a hard edge or a loop's seam, and a closed profile stays watertight. */
#include "base/digits.h"
#include "base/fail.h"
#include "io/write/mtl.h"
#include "track/surface/weld.h"
#include "track/text.h"

enum { UNIT_DECIMALS = 6 }; /* of normals, and of u */

/* OBJ counts from 1, through the whole file. */
typedef struct totals {
    size_t positions, vertices;
} totals;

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

/* A tenth of a lattice step keeps distinct positions distinct. Those of a seam are off the lattice.
 */
static int decimals_of(const writing *to, size_t path) {
    double lattice_step = trk_mesh_describe(writing_mesh(to, path)).lattice_step;
    int least = trk_track_get_settings(to->track).junctions ? 3 : 1;
    return (int)clamp(least - floor(log10(lattice_step)), 0, MOST_DECIMALS);
}

/* Returns the number of positions. */
static size_t print_vertices(const writing *to, size_t path, const welded_path *welded,
                             const uint32_t *numbers) {
    int n = decimals_of(to, path);
    int v_decimals = (int)clamp(n + ceil(log10(tm_cycle_length(to, path))), 0, MOST_DECIMALS);
    size_t work = welded->vertex_count + welded->index_count / 3, positions = 0;
    for (size_t i = 0; i < welded->vertex_count && tm_writing_continues(to, path, i, work); i++) {
        const welded_vertex *v = &welded->vertices[i];
        char text[9 * NUMBER_BYTES], *end = text;
        if (numbers[i] == positions) {
            end = put_each(stpcpy(end, "v "),
                           (double[]){v->position.x, v->position.y, v->position.z}, 3, n, ' ');
            end[-1] = '\n';
            positions++;
        }
        end = put_trimmed(stpcpy(end, "vt "), v->uv[0], UNIT_DECIMALS);
        end = put_fixed(stpcpy(end, " "), v->uv[1], v_decimals);
        end = put_each(stpcpy(end, "\nvn "), (double[]){v->normal[0], v->normal[1], v->normal[2]},
                       3, UNIT_DECIMALS, ' ');
        print_put(to->stream, text, end, '\n');
    }
    return positions;
}

static void print_faces(const writing *to, size_t path, const welded_path *welded,
                        const material_group *group, const uint32_t *numbers,
                        const totals *before) {
    size_t work = welded->vertex_count + welded->index_count / 3;
    for (size_t i = group->first_index;
         i < group->first_index + group->index_count &&
         tm_writing_continues(to, path, welded->vertex_count + i / 3, work);) {
        char text[2 * NUMBER_BYTES], *end = stpcpy(text, "f ");
        for (size_t next = i + 3; i < next; i++) {
            size_t vertex = before->vertices + welded->indices[i] + 1;
            end = put_digits(end, before->positions + numbers[welded->indices[i]] + 1, 0);
            end = put_digits(stpcpy(end, "/"), vertex, 0);
            end = stpcpy(put_digits(stpcpy(end, "/"), vertex, 0), " ");
        }
        print_put(to->stream, text, end, '\n');
    }
}

static bool print_surface(const writing *to, size_t path, const welded_path *welded,
                          const uint32_t *numbers, look_list *looks, totals *before) {
    print_name(to, path);
    size_t positions = print_vertices(to, path, welded, numbers), index;
    for (const material_group *group = welded->groups; group < welded->groups + welded->group_count;
         group++) {
        if (!tm_looks_find(looks, to, path, group->material, &index))
            return false;
        fputs("usemtl ", to->stream);
        tm_mtl_print_name(to->stream, &looks->items[index]);
        print_faces(to, path, welded, group, numbers, before);
    }
    before->positions += positions;
    before->vertices += welded->vertex_count;
    return true;
}

static bool print_path(const writing *to, size_t path, look_list *looks, totals *before) {
    welded_path welded;
    weld_desc desc = {.z_up = to->desc->z_up, .v_unit = tm_cycle_length(to, path)};
    bool done = tm_weld(&welded, to->meshed, path, &desc, to->error);
    if (done && welded.vertex_count > 0) {
        uint32_t *numbers = tm_number_positions(&welded);
        done = numbers ? print_surface(to, path, &welded, numbers, looks, before)
                       : fail_memory(to->error);
        tm_release(welded.allocator, numbers);
    }
    tm_welded_free(&welded);
    return done;
}

bool tm_write_obj(const writing *to) {
    totals before = {0};
    look_list looks = {0};
    fprintf(to->stream, "# trackmesh: metres, %c up\n", to->desc->z_up ? 'Z' : 'Y');
    bool done = tm_mtl_print_library(to);
    for (size_t i = 0; done && i < to->path_count && !writing_has_stopped(to); i++)
        done = print_path(to, i, &looks, &before);
    if (done && !writing_has_stopped(to))
        done = before.vertices > 0 ? tm_mtl_write(to, &looks)
                                   : FAIL(to->error, TRK_ERROR_INPUT, NO_AREA_TEXT);
    tm_looks_free(&looks, to->allocator);
    return done;
}
