/* The models of props in OBJ. It cannot share a mesh, so each row is one object that holds a copy
 * for every prop. To keep that small, a copy has each of its positions and normals once. */
#include "base/fail.h"
#include "io/write/mtl.h"
#include "io/write/printer.h"
#include "io/write/props.h"
#include "platform/memory.h"
#include "track/surface/weld.h"

enum { MAX_TRIANGLES = 10000000, NORMAL_DECIMALS = 4, LINE_BYTES = 40 };

/* The distinct positions of a model, or its normals. */
typedef struct distinct {
    const float *values[TRK_MAX_MODEL_VERTICES];
    uint16_t of_vertex[TRK_MAX_MODEL_VERTICES];
    size_t count;
    size_t printed; /* in the whole file */
} distinct;

typedef struct model_printer {
    const writing *to;
    look_list *looks;
    trk_model model;
    distinct positions, normals;
    const placed_row *row;
    size_t material; /* whose faces are printed */
} model_printer;

static void add_value(distinct *list, size_t vertex, const float *value) {
    size_t i = 0;
    while (i < list->count && (list->values[i][0] != value[0] || list->values[i][1] != value[1] ||
                               list->values[i][2] != value[2]))
        i++;
    if (i == list->count)
        list->values[list->count++] = value;
    list->of_vertex[vertex] = (uint16_t)i;
}

static void choose_model(model_printer *job, trk_model_kind kind) {
    trk_model_make(kind, &job->model);
    job->positions.count = job->normals.count = 0;
    for (size_t i = 0; i < job->model.vertex_count; i++) {
        add_value(&job->positions, i, job->model.vertices[i].position);
        add_value(&job->normals, i, job->model.vertices[i].normal);
    }
}

static trk_vec3 turned(const trk_prop *prop, const float *v) {
    return v3_add_scaled(v3_add_scaled(v3_scale(prop->forward, v[0]), prop->left, v[1]), prop->up,
                         v[2]);
}

static void print_vector(const model_printer *job, text_block *block, char *end, trk_vec3 v,
                         int decimals) {
    v = to_file_axes(v, job->to->desc->z_up);
    keep_put(block, put_each(end, (double[]){v.x, v.y, v.z}, 3, decimals, ' '), '\n');
}

static void print_vertices(const void *context, size_t first, size_t end, text_block *block) {
    const model_printer *job = context;
    for (const trk_prop *prop = job->row->props + first; first < end; first++, prop++) {
        int decimals = (int)clamp(ceil(3 - log10(prop->scale)), 0, MOST_DECIMALS);
        for (size_t i = 0; i < job->positions.count; i++)
            print_vector(
                job, block, PUT_LITERAL(block->end, "v "),
                v3_add_scaled(prop->position, turned(prop, job->positions.values[i]), prop->scale),
                decimals);
        for (size_t i = 0; i < job->normals.count; i++)
            print_vector(job, block, PUT_LITERAL(block->end, "vn "),
                         turned(prop, job->normals.values[i]), NORMAL_DECIMALS);
    }
}

static size_t number_in_file(const distinct *list, size_t copy, uint16_t vertex) {
    return list->printed + copy * list->count + list->of_vertex[vertex] + 1;
}

static void print_face(const model_printer *job, size_t copy, size_t triangle, text_block *block) {
    char *end = PUT_LITERAL(block->end, "f ");
    for (size_t k = 3 * triangle; k < 3 * triangle + 3; k++) {
        uint16_t vertex = job->model.indices[k];
        end = PUT_LITERAL(put_whole(end, number_in_file(&job->positions, copy, vertex)), "//");
        end = PUT_LITERAL(put_whole(end, number_in_file(&job->normals, copy, vertex)), " ");
    }
    keep_put(block, end, '\n');
}

static void print_faces(const void *context, size_t first, size_t end, text_block *block) {
    const model_printer *job = context;
    for (size_t copy = first; copy < end; copy++)
        for (size_t i = 0; i < job->model.triangle_count; i++)
            if (material_of_triangle(&job->model, i) == job->material)
                print_face(job, copy, i, block);
}

static bool print_copies(const model_printer *job, item_printer *print, size_t lines_each) {
    return tm_print_items(
        job->to, (print_job){print, job, job->row->count, .item_bytes = lines_each * LINE_BYTES});
}

static bool print_row(void *context, const placed_row *placed) {
    model_printer *job = context;
    const writing *to = job->to;
    if (placed->row->model == TRK_MODEL_NONE)
        return true;
    choose_model(job, placed->row->model);
    tm_obj_start_object(to->stream, placed->row->name);
    fprintf(to->stream, "_%zu\n", placed->first_number);
    job->row = placed;
    if (!print_copies(job, print_vertices, job->positions.count + job->normals.count))
        return false;
    for (size_t material = 0, index; trk_model_material(material); material++) {
        size_t triangles = count_triangles_of(&job->model, material);
        if (triangles == 0)
            continue;
        if (!tm_looks_find_plain(job->looks, to, trk_model_material(material), &index))
            return false;
        fputs("usemtl ", to->stream);
        tm_mtl_print_name(to->stream, &job->looks->items[index]);
        job->material = material;
        if (!print_copies(job, print_faces, triangles))
            return false;
    }
    job->positions.printed += placed->count * job->positions.count;
    job->normals.printed += placed->count * job->normals.count;
    return true;
}

static bool has_models(const writing *to, size_t path) {
    trk_path_details details = trk_track_details(to->track, path);
    for (size_t i = 0; i < details.prop_count; i++)
        if (details.props[i].model != TRK_MODEL_NONE)
            return true;
    return false;
}

bool tm_obj_print_models(const writing *to, look_list *looks, size_t positions, size_t normals) {
    model_printer *job = tm_allocate(to->allocator, 1, sizeof *job);
    if (!job)
        return fail_memory(to->error);
    job->to = to;
    job->looks = looks;
    job->positions.printed = positions;
    job->normals.printed = normals;
    bool done = true;
    for (size_t path = 0, total = 0; done && path < to->path_count; path++)
        done = !has_models(to, path) || tm_visit_prop_rows(to, path, &total, print_row, job);
    tm_release(to->allocator, job);
    return done;
}

bool tm_obj_check_models(const writing *to) {
    size_t triangles = 0;
    for (size_t path = 0; path < to->path_count; path++) {
        trk_path_details details = trk_track_details(to->track, path);
        for (size_t i = 0; i < details.prop_count; i++) {
            trk_model model;
            trk_model_make(details.props[i].model, &model);
            if (model.triangle_count > 0)
                triangles += model.triangle_count *
                             trk_meshed_place_props(to->meshed, path, &details.props[i], NULL, 0);
            if (triangles > MAX_TRIANGLES)
                return FAIL(to->error, TRK_ERROR_LIMIT,
                            "the props are over OBJ's limit of %d triangles; GLB shares their "
                            "models, and holds more",
                            MAX_TRIANGLES);
        }
    }
    return true;
}
