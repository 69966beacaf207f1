/* Writing Wavefront OBJ. It numbers positions apart from normals and UVs, so a position is written
 * once even at a hard edge or a loop's seam, and a closed profile stays watertight. */
#include "base/fail.h"
#include "io/write/mtl.h"
#include "io/write/printer.h"
#include "io/write/props.h"
#include "track/surface/weld.h"
#include "track/text.h"

enum { UNIT_DECIMALS = 6 }; /* of normals, and of u */
enum { GROUND_DECIMALS = 5 };
enum {
    VERTEX_BYTES = 100,
    FACE_BYTES = 64,
    MOST_WAITING = 1 << 15,
    NO_MATERIAL = TRK_MAX_MATERIALS
};

typedef struct obj_vertex {
    trk_vec3 position; /* x is NaN if an earlier vertex has it */
    double u, v;
    float normal[3];
} obj_vertex;

/* Vertices are printed a batch at a time as they are welded. Some readers make a surface of each
 * `usemtl`, so only the faces of one material follow each batch. The rest wait for the path's end.
 */
typedef struct obj_writer {
    const writing *to;
    look_list looks;
    size_t positions_before, vertices_before; /* in earlier paths: OBJ counts through the file */
    position_table positions;
    obj_vertex *waiting;
    size_t waiting_count, waiting_capacity;
    int decimals, v_decimals;
    size_t material;                    /* that is in use, or NO_MATERIAL */
    byte_list faces[TRK_MAX_MATERIALS]; /* for each, three numbers of vertices in the path */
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

static void print_vertices(const void *context, size_t first, size_t last, text_block *block) {
    const obj_writer *obj = context;
    const int decimals = obj->decimals, v_decimals = obj->v_decimals;
    for (const obj_vertex *own = obj->waiting + first; first < last; first++, own++) {
        char *end = block->end;
        trk_vec3 at = own->position, normal = v3_of_floats(own->normal);
        if (!isnan(at.x)) {
            end = put_each(PUT_LITERAL(end, "v "), (double[]){at.x, at.y, at.z}, 3, decimals, ' ');
            end[-1] = '\n';
        }
        end = put_trimmed(PUT_LITERAL(end, "vt "), own->u, UNIT_DECIMALS);
        end = put_fixed(PUT_LITERAL(end, " "), own->v, v_decimals);
        end = put_each(PUT_LITERAL(end, "\nvn "), (double[]){normal.x, normal.y, normal.z}, 3,
                       UNIT_DECIMALS, ' ');
        keep_put(block, end, '\n');
    }
}

static bool print_waiting(obj_writer *obj) {
    size_t count = obj->waiting_count;
    obj->waiting_count = 0;
    return tm_print_items(obj->to,
                          (print_job){print_vertices, obj, count, .item_bytes = VERTEX_BYTES});
}

static bool make_room_to_wait(obj_writer *obj, size_t count) {
    return RESERVE(obj->to->allocator, obj->waiting, obj->waiting_capacity,
                   obj->waiting_count + count);
}

static inline void add_waiting(obj_writer *obj, trk_vec3 position, const trk_vertex *own, double u,
                               double v) {
    obj_vertex *made = &obj->waiting[obj->waiting_count++];
    made->position = position;
    made->u = u;
    made->v = v;
    v3_to_floats(to_file_axes(unit_normal(own), obj->to->desc->z_up), made->normal);
}

/* `listed` counts the path's positions before the chunk. */
static void add_vertices(obj_writer *obj, const welder *job, uint32_t listed, double cycle) {
    for (size_t i = 0; i < job->mesh->vertex_count; i++) {
        const trk_vertex *own = &job->mesh->vertices[i];
        if (!is_new_vertex(job, i))
            continue;
        bool is_first = obj->positions.of_vertex[job->numbers[i]] == listed;
        listed += is_first;
        add_waiting(obj, is_first ? welded_position(job, i) : (trk_vec3){.x = NAN}, own, own->u,
                    (job->s + own->v) / cycle);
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

typedef struct face_run {
    const obj_writer *obj;
    const uint32_t *corners;
    const uint32_t *positions; /* the number of each vertex's; NULL if that is the vertex's own */
} face_run;

static void print_faces(const void *context, size_t first, size_t last, text_block *block) {
    const face_run run = *(const face_run *)context;
    size_t first_position = run.obj->positions_before + 1,
           first_vertex = run.obj->vertices_before + 1;
    for (const uint32_t *corner = run.corners + 3 * first; first < last; first++) {
        char *end = PUT_LITERAL(block->end, "f ");
        for (int i = 0; i < 3; i++, corner++) {
            size_t vertex = first_vertex + *corner;
            end =
                put_whole(end, first_position + (run.positions ? run.positions[*corner] : *corner));
            end = put_whole(PUT_LITERAL(end, "/"), vertex);
            end = PUT_LITERAL(put_whole(PUT_LITERAL(end, "/"), vertex), " ");
        }
        keep_put(block, end, '\n');
    }
}

static void use_look(const obj_writer *obj, size_t index) {
    fputs("usemtl ", obj->to->stream);
    tm_mtl_print_name(obj->to->stream, &obj->looks.items[index]);
}

static bool print_run(face_run run, size_t corner_count) {
    return tm_print_items(
        run.obj->to, (print_job){print_faces, &run, corner_count / 3, .item_bytes = FACE_BYTES});
}

static bool print_material(obj_writer *obj, size_t path, size_t material) {
    byte_list *faces = &obj->faces[material];
    size_t count = faces->size / sizeof(uint32_t), index;
    if (count == 0 || writing_has_stopped(obj->to))
        return true;
    if (material != obj->material) {
        if (!tm_looks_find(&obj->looks, obj->to, path, (uint8_t)material, &index))
            return false;
        use_look(obj, index);
    }
    obj->material = material;
    faces->size = 0;
    return print_run((face_run){obj, (const uint32_t *)faces->items, obj->positions.of_vertex},
                     count);
}

static bool print_batch(obj_writer *obj, size_t path, bool is_last) {
    bool done = print_waiting(obj) &&
                (obj->material == NO_MATERIAL || print_material(obj, path, obj->material));
    for (size_t i = 0; done && i < TRK_MAX_MATERIALS && (is_last || obj->material == NO_MATERIAL);
         i++)
        done = print_material(obj, path, i);
    return done;
}

static bool add_chunk(obj_writer *obj, const welder *job, double cycle) {
    uint32_t listed = obj->positions.count;
    if (!tm_number_positions(&obj->positions, job) || !keep_faces(obj, job) ||
        !make_room_to_wait(obj, job->mesh->vertex_count))
        return fail_memory(obj->to->error);
    add_vertices(obj, job, listed, cycle);
    return true;
}

static bool print_path(obj_writer *obj, size_t path, welder *job) {
    const writing *to = obj->to;
    double cycle = tm_cycle_length(to, path);
    bool done = true;
    obj->positions = (position_table){0};
    obj->material = NO_MATERIAL;
    for (tm_welder_start(job, path);
         done && tm_welder_next(job) &&
         tm_writing_reports(to, (double)path + share_before(job->source, &job->chunk));) {
        if (job->first_number == 0 && job->number_count > 0) {
            print_name(to, path);
            obj->decimals = decimals_of(to, path);
            obj->v_decimals = (int)clamp(obj->decimals + ceil(log10(cycle)), 0, MOST_DECIMALS);
        }
        done = add_chunk(obj, job, cycle) &&
               (obj->waiting_count < MOST_WAITING || print_batch(obj, path, false));
    }
    done = done && (job->out_of_memory ? fail_memory(to->error) : print_batch(obj, path, true));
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
    obj->decimals = GROUND_DECIMALS;
    obj->v_decimals = UNIT_DECIMALS;
    if (!make_room_to_wait(obj,
                           mesh->vertex_count < MOST_WAITING ? mesh->vertex_count : MOST_WAITING))
        return fail_memory(to->error);
    for (const trk_vertex *own = mesh->vertices, *end = own + mesh->vertex_count; own < end;
         own++) {
        add_waiting(obj, to_file_axes(v3_add(origin, position_of(own)), to->desc->z_up), own,
                    own->u / tile, own->v / tile);
        if ((obj->waiting_count == MOST_WAITING || own + 1 == end) && !print_waiting(obj))
            return false;
    }
    use_look(obj, index);
    bool done = print_run((face_run){obj, mesh->indices, NULL}, mesh->index_count);
    obj->positions_before += mesh->vertex_count;
    obj->vertices_before += mesh->vertex_count;
    return done;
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
    tm_release(to->allocator, obj.waiting);
    for (size_t i = 0; i < TRK_MAX_MATERIALS; i++)
        tm_bytes_free(&obj.faces[i]);
    tm_looks_free(&obj.looks, to->allocator);
    return done;
}
