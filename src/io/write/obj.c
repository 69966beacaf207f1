/* Writing Wavefront OBJ. It numbers positions apart from normals and UVs, so a position is written
 * once even at a hard edge or a loop's seam, and a closed profile stays watertight. */
#include "base/digits.h"
#include "base/fail.h"
#include "io/write/mtl.h"
#include "io/write/props.h"
#include "track/surface/weld.h"
#include "track/text.h"

enum { UNIT_DECIMALS = 6 }; /* of normals, and of u */

/* Vertices are printed as they are welded. Faces wait, as those of a material must be together. */
typedef struct obj_writer {
    const writing *to;
    look_list looks;
    size_t positions_before, vertices_before; /* in earlier paths: OBJ counts through the file */
    position_table positions;
    byte_list faces[TRK_MAX_MATERIALS]; /* for each, three numbers of vertices in the path */
    text_block block;
} obj_writer;

/* A name ends at white space, # starts a comment, and \ joins two lines. */
void tm_obj_start_object(FILE *stream, const char *name) {
    fputs("o ", stream);
    for (; *name; name++)
        fputc((unsigned char)*name <= ' ' || strchr("#\\\x7f", *name) ? '_' : *name, stream);
}

static void print_name(const writing *to, size_t path) {
    const char *name = trk_track_details(to->track, path).name;
    tm_obj_start_object(to->stream, name);
    if (*name == '\0')
        fprintf(to->stream, "path_%zu", path);
    fputc('\n', to->stream);
}

/* A tenth of a lattice step keeps distinct positions distinct. Those of a seam are off the lattice.
 */
static int decimals_of(const writing *to, size_t path) {
    double lattice_step = trk_mesh_describe(writing_mesh(to, path)).lattice_step;
    int least = trk_track_get_settings(to->track).junctions ? 3 : 1;
    return (int)clamp(least - floor(log10(lattice_step)), 0, MOST_DECIMALS);
}

/* `printed` counts the path's positions so far. */
static void print_vertices(obj_writer *obj, size_t path, const welder *job, uint32_t printed) {
    double cycle = tm_cycle_length(obj->to, path);
    int n = decimals_of(obj->to, path);
    int v_decimals = (int)clamp(n + ceil(log10(cycle)), 0, MOST_DECIMALS);
    for (size_t i = 0; i < job->mesh->vertex_count; i++) {
        const trk_vertex *own = &job->mesh->vertices[i];
        char *end = obj->block.end;
        if (!is_new_vertex(job, i))
            continue;
        if (obj->positions.of_vertex[job->numbers[i]] == printed) {
            trk_vec3 at = welded_position(job, i);
            end = put_each(PUT_LITERAL(end, "v "), (double[]){at.x, at.y, at.z}, 3, n, ' ');
            end[-1] = '\n';
            printed++;
        }
        trk_vec3 normal = to_file_axes(unit_normal(own), job->desc->z_up);
        end = put_trimmed(PUT_LITERAL(end, "vt "), own->u, UNIT_DECIMALS);
        end = put_fixed(PUT_LITERAL(end, " "), (job->chunk.s + own->v) / cycle, v_decimals);
        end = put_each(PUT_LITERAL(end, "\nvn "), (double[]){normal.x, normal.y, normal.z}, 3,
                       UNIT_DECIMALS, ' ');
        keep_put(&obj->block, end, '\n');
    }
}

static bool keep_faces(obj_writer *obj, const welder *job) {
    for (const uint32_t *own = job->indices; own < job->indices + job->index_count; own += 3) {
        uint32_t *kept = extend_bytes(&obj->faces[job->mesh->materials[*own]], 3 * sizeof *kept);
        if (!kept)
            return false;
        for (int i = 0; i < 3; i++)
            kept[i] = job->numbers[own[i]];
    }
    return true;
}

static void print_faces(obj_writer *obj, const byte_list *faces) {
    const uint32_t *corner = (const uint32_t *)faces->items;
    for (size_t left = faces->size / sizeof(uint32_t[3]); left > 0; left--) {
        char *end = PUT_LITERAL(obj->block.end, "f ");
        for (int i = 0; i < 3; i++, corner++) {
            size_t vertex = obj->vertices_before + *corner + 1;
            end = put_whole(end, obj->positions_before + obj->positions.of_vertex[*corner] + 1);
            end = put_whole(PUT_LITERAL(end, "/"), vertex);
            end = PUT_LITERAL(put_whole(PUT_LITERAL(end, "/"), vertex), " ");
        }
        keep_put(&obj->block, end, '\n');
    }
}

static bool print_materials(obj_writer *obj, size_t path) {
    const writing *to = obj->to;
    for (size_t material = 0, index; material < TRK_MAX_MATERIALS; material++) {
        if (obj->faces[material].size == 0 || writing_has_stopped(to))
            continue;
        if (!tm_looks_find(&obj->looks, to, path, (uint8_t)material, &index))
            return false;
        fputs("usemtl ", to->stream);
        tm_mtl_print_name(to->stream, &obj->looks.items[index]);
        print_faces(obj, &obj->faces[material]);
        flush_block(&obj->block);
        obj->faces[material].size = 0;
    }
    return true;
}

static bool print_path(obj_writer *obj, size_t path, welder *job) {
    const writing *to = obj->to;
    bool done = true;
    obj->positions = (position_table){0};
    for (tm_welder_start(job, path);
         done && tm_welder_next(job) &&
         tm_writing_reports(to, (double)path + share_before(job->source, &job->chunk));) {
        uint32_t printed = obj->positions.count;
        if (job->first_number == 0 && job->number_count > 0)
            print_name(to, path);
        done = tm_number_positions(&obj->positions, job) && keep_faces(obj, job);
        if (done)
            print_vertices(obj, path, job, printed);
    }
    flush_block(&obj->block);
    done = done && !job->out_of_memory ? print_materials(obj, path) : fail_memory(to->error);
    obj->positions_before += obj->positions.count;
    obj->vertices_before += job->number_count;
    tm_positions_free(&obj->positions, to->allocator);
    return done;
}

bool tm_write_obj(const writing *to) {
    obj_writer obj = {.to = to};
    welder job = {.meshed = to->meshed, .desc = &(weld_desc){.z_up = to->desc->z_up}};
    start_block(&obj.block, to->stream);
    for (size_t i = 0; i < TRK_MAX_MATERIALS; i++)
        obj.faces[i].allocator = to->allocator;
    fprintf(to->stream, "# trackmesh: metres, %c up\n", to->desc->z_up ? 'Z' : 'Y');
    bool done = tm_obj_check_models(to) && tm_mtl_print_library(to);
    for (size_t i = 0; done && i < to->path_count && !writing_has_stopped(to); i++)
        done = print_path(&obj, i, &job);
    done = done && tm_obj_print_models(to, &obj.looks, obj.positions_before, obj.vertices_before);
    if (done && !writing_has_stopped(to))
        done = obj.vertices_before > 0 ? tm_mtl_write(to, &obj.looks)
                                       : FAIL(to->error, TRK_ERROR_INPUT, NO_AREA_TEXT);
    tm_welder_free(&job);
    for (size_t i = 0; i < TRK_MAX_MATERIALS; i++)
        tm_bytes_free(&obj.faces[i]);
    tm_looks_free(&obj.looks, to->allocator);
    return done;
}
