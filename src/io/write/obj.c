/* Writing Wavefront OBJ. It numbers positions apart from normals and UVs, so a position is written
 * once even at a hard edge or a loop's seam, and a closed profile stays watertight. */
#include "base/digits.h"
#include "base/fail.h"
#include "io/write/mtl.h"
#include "io/write/props.h"
#include "track/surface/weld.h"
#include "track/text.h"

enum { UNIT_DECIMALS = 6 }; /* of normals, and of u */
enum { GROUND_DECIMALS = 5 };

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

static inline char *put_position(char *end, trk_vec3 at, int decimals) {
    end = put_each(PUT_LITERAL(end, "v "), (double[]){at.x, at.y, at.z}, 3, decimals, ' ');
    end[-1] = '\n';
    return end;
}

/* A vertex's UV and normal, after what has been put up to `end`. */
static inline void print_shading(obj_writer *obj, char *end, const trk_vertex *own, double u,
                                 double v, int v_decimals) {
    trk_vec3 normal = to_file_axes(unit_normal(own), obj->to->desc->z_up);
    end = put_trimmed(PUT_LITERAL(end, "vt "), u, UNIT_DECIMALS);
    end = put_fixed(PUT_LITERAL(end, " "), v, v_decimals);
    end = put_each(PUT_LITERAL(end, "\nvn "), (double[]){normal.x, normal.y, normal.z}, 3,
                   UNIT_DECIMALS, ' ');
    keep_put(&obj->block, end, '\n');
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
            end = put_position(end, at, n);
            printed++;
        }
        print_shading(obj, end, own, own->u, (job->s + own->v) / cycle, v_decimals);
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

/* `positions` has the number of each vertex's position, or is NULL if that is the vertex's own. */
static void print_faces(obj_writer *obj, const look *material, const uint32_t *corner, size_t count,
                        const uint32_t *positions) {
    fputs("usemtl ", obj->to->stream);
    tm_mtl_print_name(obj->to->stream, material);
    for (size_t left = count / 3; left > 0; left--) {
        char *end = PUT_LITERAL(obj->block.end, "f ");
        for (int i = 0; i < 3; i++, corner++) {
            size_t vertex = obj->vertices_before + *corner + 1;
            end = put_whole(end,
                            obj->positions_before + (positions ? positions[*corner] : *corner) + 1);
            end = put_whole(PUT_LITERAL(end, "/"), vertex);
            end = PUT_LITERAL(put_whole(PUT_LITERAL(end, "/"), vertex), " ");
        }
        keep_put(&obj->block, end, '\n');
    }
    flush_block(&obj->block);
}

static bool print_materials(obj_writer *obj, size_t path) {
    const writing *to = obj->to;
    for (size_t material = 0, index; material < TRK_MAX_MATERIALS; material++) {
        if (obj->faces[material].size == 0 || writing_has_stopped(to))
            continue;
        if (!tm_looks_find(&obj->looks, to, path, (uint8_t)material, &index))
            return false;
        print_faces(obj, &obj->looks.items[index], (const uint32_t *)obj->faces[material].items,
                    obj->faces[material].size / sizeof(uint32_t), obj->positions.of_vertex);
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

static bool print_ground_mesh(obj_writer *obj, const trk_ground_mesh *mesh, trk_vec3 origin) {
    const writing *to = obj->to;
    double tile = to->desc->tile > 0 ? to->desc->tile : 1;
    size_t index;
    if (mesh->index_count == 0)
        return true;
    if (!tm_looks_find_plain(&obj->looks, to, mesh->material, &index))
        return false;
    for (const trk_vertex *own = mesh->vertices; own < mesh->vertices + mesh->vertex_count; own++) {
        trk_vec3 at = to_file_axes(v3_add(origin, position_of(own)), to->desc->z_up);
        print_shading(obj, put_position(obj->block.end, at, GROUND_DECIMALS), own, own->u / tile,
                      own->v / tile, UNIT_DECIMALS);
    }
    flush_block(&obj->block);
    print_faces(obj, &obj->looks.items[index], mesh->indices, mesh->index_count, NULL);
    obj->positions_before += mesh->vertex_count;
    obj->vertices_before += mesh->vertex_count;
    return true;
}

static bool print_ground(obj_writer *obj) {
    trk_ground_info ground = trk_ground_describe(obj->to->ground);
    fputs("o ground\n", obj->to->stream);
    if (!print_ground_mesh(obj, &ground.land, ground.origin))
        return false;
    fputs(ground.support_count > 0 ? "o supports\n" : "", obj->to->stream);
    return print_ground_mesh(obj, &ground.piers, ground.origin) &&
           print_ground_mesh(obj, &ground.steelwork, ground.origin);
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
    if (done && to->ground && obj.vertices_before > 0 && !writing_has_stopped(to))
        done = print_ground(&obj);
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
