/* Making the shapes, choosing among them, and drawing their instances. */
#include "render/objects/models.h"

#include "geom/hash.h"
#include "gpu/layout.h"

/* The attributes of model.vert. */
enum {
    ATTRIBUTE_POSITION,
    ATTRIBUTE_NORMAL,
    ATTRIBUTE_COLOUR,
    ATTRIBUTE_PAINTED,
    ATTRIBUTE_ORIGIN, /* this and the rest are of an instance */
    ATTRIBUTE_FORWARD,
    ATTRIBUTE_UP,
    ATTRIBUTE_PAINT,
    ATTRIBUTE_COUNT
};

typedef struct model_vertex {
    float position[3], normal[3];
    uint8_t colour[4]; /* the last is its gloss */
    float painted;
} model_vertex;

typedef struct model_instance {
    float origin[3], forward[3], up[3];
    uint8_t paint[4]; /* the last is its lightness */
} model_instance;

/* Vertices in one cube of this many radii are merged, at each level of detail. */
static const double CUBE_RADII[MODEL_LEVELS] = {0, 0.16, 0.36, 0.7};

/* A level serves while its cubes are at most this many pixels wide. */
static const double FULL_CUBE_PIXELS = 2, PLAIN_CUBE_PIXELS = 6;
static const double SHADOW_COARSENESS = 1.5; /* a shadow shows less of a shape */
static const double LEAST_RADIUS_PIXELS = 1;

static const float PAINT_LIFT_UNITS = 0.6F; /* paint on a road must win against it */
static const double TREE_SHADES = 0.32;     /* trees are up to this much lighter or darker */

/* ---- Shapes ---------------------------------------------------------------------------------- */

static bool is_tree(trk_model_kind kind) {
    return kind == TRK_MODEL_TREE || kind == TRK_MODEL_PINE;
}

static float gloss_of(const trk_material *material) {
    return material->metal ? 1.0F : 0.0F;
}

static uint64_t cube_of(const float position[3], double side) {
    trk_vec3 at = v3_scale(v3_of_floats(position), 1 / side);
    return hash_position(0, (trk_vec3){floor(at.x), floor(at.y), floor(greater(at.z, 0))});
}

/* Moves each vertex to the one of its cube that is furthest from the model's middle, so that the
 * model keeps its size. A trunk is kept apart, or it would spread over the leaves. */
static void merge_vertices(trk_model *model, double side, bool has_trunk) {
    uint64_t cubes[TRK_MAX_MODEL_VERTICES];
    trk_vec3 middle = {0};
    for (size_t i = 0; i < model->vertex_count; i++) {
        const float *position = model->vertices[i].position;
        cubes[i] = hash_word(cube_of(position, side), has_trunk ? model->vertices[i].material : 0);
        middle = v3_add_scaled(middle, v3_of_floats(position), 1 / (double)model->vertex_count);
    }
    for (size_t i = 0; i < model->vertex_count; i++) {
        float *own = model->vertices[i].position;
        for (size_t k = 0; k < model->vertex_count; k++) {
            const float *other = model->vertices[k].position;
            if (cubes[k] == cubes[i] &&
                v3_distance(v3_of_floats(other), middle) >= v3_distance(v3_of_floats(own), middle))
                memmove(own, other, 3 * sizeof *own);
        }
    }
}

static bool has_area(const trk_model *model, const uint16_t corners[3]) {
    trk_vec3 a = v3_of_floats(model->vertices[corners[0]].position);
    trk_vec3 b = v3_of_floats(model->vertices[corners[1]].position);
    trk_vec3 c = v3_of_floats(model->vertices[corners[2]].position);
    return v3_length(v3_cross(v3_sub(b, a), v3_sub(c, a))) > 0;
}

static model_shape add_shape(model_library *library, const trk_model *model, bool is_car) {
    model_shape shape = {library->vertices.size / sizeof(model_vertex),
                         library->indices.size / sizeof(uint16_t), 0};
    for (const trk_model_vertex *from = model->vertices;
         from < model->vertices + model->vertex_count; from++) {
        bool is_painted = is_car && from->material == TRK_MODEL_PAINT;
        model_vertex vertex = {.painted = is_painted};
        memcpy(vertex.position, from->position, sizeof vertex.position);
        memcpy(vertex.normal, from->normal, sizeof vertex.normal);
        memcpy(vertex.colour, from->colour, sizeof from->colour);
        vertex.colour[3] = to_byte(is_painted ? 1 : gloss_of(trk_model_material(from->material)));
        mirror_write(&library->vertices, library->vertices.size, &vertex, sizeof vertex);
    }
    for (const uint16_t *corners = model->indices;
         corners < model->indices + 3 * model->triangle_count; corners += 3) {
        if (!has_area(model, corners))
            continue;
        mirror_write(&library->indices, library->indices.size, corners, 3 * sizeof *corners);
        shape.index_count += 3;
    }
    return shape;
}

static bool make_kind(model_library *library, trk_model_kind kind) {
    trk_model *model = malloc(sizeof *model);
    if (!model)
        return false;
    for (size_t level = 0; level < MODEL_LEVELS; level++) {
        trk_model_make(kind, model);
        if (level)
            merge_vertices(model, CUBE_RADII[level] * model->radius, is_tree(kind));
        library->shapes[MODEL_LEVELS * (size_t)kind + level] =
            add_shape(library, model, kind == TRK_MODEL_CAR);
    }
    trk_model_make(kind, model);
    library->radii[kind] = model->radius;
    library->boxes[kind] = EMPTY_BOX3;
    for (size_t i = 0; i < model->vertex_count; i++)
        library->boxes[kind] =
            box_with(library->boxes[kind], v3_of_floats(model->vertices[i].position));
    free(model);
    return true;
}

static bool send_library(model_library *library, scene_frame *frame, trk_error *error) {
    if (!mirror_send(&library->vertices, &frame->bytes_sent, error) ||
        !mirror_send(&library->indices, &frame->bytes_sent, error))
        return false;
    if (library->vertex_array)
        return true;
    glGenVertexArrays(1, &library->vertex_array);
    glBindVertexArray(library->vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, library->indices.buffer);
    glBindBuffer(GL_ARRAY_BUFFER, library->vertices.buffer);
    size_t size = sizeof(model_vertex);
    set_attribute(ATTRIBUTE_POSITION, 3, GL_FLOAT, size, offsetof(model_vertex, position));
    set_attribute(ATTRIBUTE_NORMAL, 3, GL_FLOAT, size, offsetof(model_vertex, normal));
    set_attribute(ATTRIBUTE_COLOUR, 4, GL_UNSIGNED_BYTE, size, offsetof(model_vertex, colour));
    set_attribute(ATTRIBUTE_PAINTED, 1, GL_FLOAT, size, offsetof(model_vertex, painted));
    for (GLuint i = ATTRIBUTE_ORIGIN; i < ATTRIBUTE_COUNT; i++)
        glVertexAttribDivisor(i, 1);
    return true;
}

void model_library_free(model_library *library) {
    mirror_free(&library->vertices);
    mirror_free(&library->indices);
    glDeleteVertexArrays(1, &library->vertex_array);
}

/* ---- Instances ------------------------------------------------------------------------------- */

void model_batch_clear(model_batch *batch) {
    for (size_t i = 0; i < COUNT_OF(batch->lists); i++)
        batch->lists[i].count = 0;
}

static model_instance instance_of(const placed_model *model, trk_vec3 origin) {
    uint64_t seed = hash_double(hash_double(0, model->position.x), model->position.y);
    double lightness =
        1 + (is_tree(model->kind) ? random_between(&seed, -TREE_SHADES, TREE_SHADES) : 0);
    model_instance instance = {.paint = {to_byte(model->paint.r), to_byte(model->paint.g),
                                         to_byte(model->paint.b), to_byte(lightness / 2)}};
    v3_to_floats(origin, instance.origin);
    v3_to_floats(v3_scale(v3_of_floats(model->forward), model->scale), instance.forward);
    memcpy(instance.up, model->up, sizeof instance.up);
    return instance;
}

/* `pixels` is its radius in that pass. */
static bool add_to_pass(model_batch *batch, size_t pass, trk_model_kind kind,
                        const model_instance *instance, double pixels, bool is_full) {
    if (!(pixels >= LEAST_RADIUS_PIXELS))
        return true;
    /* The eye follows a car, and there are few. */
    size_t level = kind == TRK_MODEL_CAR ? 1 : MODEL_LEVELS - 1;
    while (level > 0 &&
           CUBE_RADII[level] * pixels > (is_full ? FULL_CUBE_PIXELS : PLAIN_CUBE_PIXELS))
        level--;
    instance_list *list = &batch->lists[pass * MODEL_SHAPES + MODEL_LEVELS * (size_t)kind + level];
    if (!ARRAY_RESERVE(list->items, list->capacity, list->count + 1))
        return false;
    list->items[list->count++] = *instance;
    return true;
}

bool model_batch_add(model_batch *batch, const model_view *view, const placed_model *model) {
    model_library *library = view->library;
    const scene_frame *frame = view->frame;
    if (!(library->radii[model->kind] > 0) && !make_kind(library, model->kind))
        return false;
    trk_vec3 position = model->position;
    if (model->seeks_land && view->ground)
        position.z =
            trk_ground_height(view->ground, position.x, position.y, NULL) + model->above_land;
    double radius = library->radii[model->kind] * model->scale;
    double pixel =
        frustum_scales(view->sides, position, radius).least * view->sides->units_per_pixel;
    if (!(radius >= LEAST_RADIUS_PIXELS * pixel))
        return true;
    model_instance instance = instance_of(model, v3_sub(position, frame->anchor));
    bool added = add_to_pass(batch, 0, model->kind, &instance, radius / pixel, frame->desc.is_full);
    for (size_t i = 0; added && i < frame->cascade_count; i++) {
        const cascade *map = &frame->cascades[i];
        double texel = SHADOW_COARSENESS * greater(map->side / frame->shadow_maps.width, pixel);
        if (cascade_may_need(map, &view->sides->view, position, radius))
            added = add_to_pass(batch, 1 + i, model->kind, &instance, radius / texel,
                                frame->desc.is_full);
    }
    return added;
}

bool model_batch_send(model_batch *batch, const model_view *view, trk_error *error) {
    size_t end = 0;
    for (const instance_list *list = batch->lists; list < batch->lists + COUNT_OF(batch->lists);
         list++) {
        mirror_write(&batch->instances, end, list->items, list->count * sizeof *list->items);
        end += list->count * sizeof *list->items;
    }
    return !end || (send_library(view->library, view->frame, error) &&
                    mirror_send(&batch->instances, &view->frame->bytes_sent, error));
}

/* OpenGL 3.3 has no base instance, so the attributes are pointed at the first. */
static void point_at_instances(size_t first) {
    size_t size = sizeof(model_instance);
    size_t at = first * size;
    set_attribute(ATTRIBUTE_ORIGIN, 3, GL_FLOAT, size, at + offsetof(model_instance, origin));
    set_attribute(ATTRIBUTE_FORWARD, 3, GL_FLOAT, size, at + offsetof(model_instance, forward));
    set_attribute(ATTRIBUTE_UP, 3, GL_FLOAT, size, at + offsetof(model_instance, up));
    set_attribute(ATTRIBUTE_PAINT, 4, GL_UNSIGNED_BYTE, size, at + offsetof(model_instance, paint));
}

void model_batch_draw(const model_batch *batch, const model_library *library, scene_frame *frame) {
    const instance_list *lists = batch->lists + (size_t)(1 + frame->cascade) * MODEL_SHAPES;
    size_t first = 0;
    for (const instance_list *earlier = batch->lists; earlier < lists; earlier++)
        first += earlier->count;
    glEnable(GL_CULL_FACE);
    for (size_t i = 0; i < MODEL_SHAPES; first += lists[i++].count) {
        const model_shape *shape = &library->shapes[i];
        if (!lists[i].count || !shape->index_count || !frame_use(frame, PROGRAM_MODEL, 0))
            continue;
        glUniform1i(frame_uniform(frame, "can_shrink"), true);
        glUniform1f(frame_uniform(frame, "lift_units"),
                    i / MODEL_LEVELS == TRK_MODEL_GRID_SLOT ? PAINT_LIFT_UNITS : 0);
        glBindVertexArray(library->vertex_array);
        glBindBuffer(GL_ARRAY_BUFFER, batch->instances.buffer);
        point_at_instances(first);
        glDrawElementsInstancedBaseVertex(GL_TRIANGLES, (GLsizei)shape->index_count,
                                          GL_UNSIGNED_SHORT,
                                          gpu_offset(shape->first_index * sizeof(uint16_t)),
                                          (GLsizei)lists[i].count, (GLint)shape->first_vertex);
        frame->draw_count++;
    }
    glDisable(GL_CULL_FACE);
}

void models_draw_bound_mesh(scene_frame *frame, size_t index_count, trk_vec3 origin,
                            const trk_material *material) {
    if (!frame_use(frame, PROGRAM_MODEL, 0))
        return;
    glUniform1i(frame_uniform(frame, "can_shrink"), false);
    glUniform1f(frame_uniform(frame, "lift_units"), 0);
    colour ink = material_colour(material);
    trk_vec3 place = v3_sub(origin, frame->anchor);
    glVertexAttrib4f(ATTRIBUTE_COLOUR, ink.r, ink.g, ink.b, gloss_of(material));
    glVertexAttrib1f(ATTRIBUTE_PAINTED, 0);
    glVertexAttrib3d(ATTRIBUTE_ORIGIN, place.x, place.y, place.z);
    glVertexAttrib3f(ATTRIBUTE_FORWARD, 1, 0, 0);
    glVertexAttrib3f(ATTRIBUTE_UP, 0, 0, 1);
    glVertexAttrib4f(ATTRIBUTE_PAINT, 0, 0, 0, 0.5F);
    glEnable(GL_CULL_FACE);
    glDrawElements(GL_TRIANGLES, (GLsizei)index_count, GL_UNSIGNED_INT, NULL);
    glDisable(GL_CULL_FACE);
    frame->draw_count++;
}

static trk_vec3 in_model(const model_instance *instance, trk_vec3 v) {
    trk_vec3 forward = v3_of_floats(instance->forward), up = v3_of_floats(instance->up);
    double square = v3_dot(forward, forward);
    return (trk_vec3){v3_dot(v, forward) / square, v3_dot(v, v3_cross(up, forward)) / square,
                      v3_dot(v, up) / sqrt(square)};
}

bool model_batch_blocks(const model_batch *batch, const model_library *library, ray sight,
                        double reach) {
    static const trk_model_kind buildings[] = {TRK_MODEL_GARAGE, TRK_MODEL_GRANDSTAND,
                                               TRK_MODEL_HOUSE};
    for (size_t i = 0; i < COUNT_OF(buildings) * (MODEL_LEVELS - 1); i++) {
        trk_model_kind kind = buildings[i % COUNT_OF(buildings)];
        const instance_list *list =
            &batch->lists[MODEL_LEVELS * (size_t)kind + i / COUNT_OF(buildings)];
        for (size_t k = 0; k < list->count; k++) {
            const model_instance *one = &list->items[k];
            if (box_entry(&library->boxes[kind],
                          in_model(one, v3_sub(sight.origin, v3_of_floats(one->origin))),
                          in_model(one, sight.direction)) < reach)
                return true;
        }
    }
    return false;
}

void model_batch_free(model_batch *batch) {
    for (size_t i = 0; i < COUNT_OF(batch->lists); i++)
        free(batch->lists[i].items);
    mirror_free(&batch->instances);
}
