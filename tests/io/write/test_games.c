/* What a game gets from GLB and OBJ: materials, textures, colliders, lines and props. */
#include <jansson.h>
#include <png.h>
#include <unistd.h>

#include "io/tracks.h"
#include "track/roads.h"

#define STRAIGHT(keys)                                                                             \
    "{\"paths\": [{\"name\": \"a\", " keys ", \"knots\": [{\"position\": [0, 0, 1], \"width\": "   \
    "10}, {\"position\": [100, 0, 1], \"width\": 10}]}]}"
#define ROAD "\"profile\": \"road\""
#define TEXTURED(file)                                                                             \
    "\"profile\": {\"base\": \"ribbon\", \"materials\": {\"asphalt\": {\"texture\": \"" file "\"}" \
    "}}"

typedef struct glb {
    char *bytes;
    json_t *root;
    const char *binary;
} glb;

/* Destroys the track. */
static glb export_glb(trk_track *track, trk_write_desc desc) {
    glb file = {.bytes = written(track, "out.glb", &desc, NULL)};
    uint32_t length;
    memcpy(&length, file.bytes + 12, sizeof length);
    file.root = json_loadb(file.bytes + 20, length, 0, NULL);
    file.binary = file.bytes + 20 + length + 8;
    require(file.root);
    trk_track_destroy(track);
    return file;
}

static void close_glb(glb *file) {
    json_decref(file->root);
    free(file->bytes);
}

static size_t integer(const json_t *object, const char *key) {
    return (size_t)json_integer_value(json_object_get(object, key));
}

/* The item of a list that `key` of `object` points to. */
static json_t *follow(const glb *file, const json_t *object, const char *key, const char *list) {
    json_t *item = json_array_get(json_object_get(file->root, list), integer(object, key));
    require(item && json_object_get(object, key));
    return item;
}

static const char *name_of(const json_t *object) {
    return json_string_value(json_object_get(object, "name"));
}

static json_t *node_named(const glb *file, const char *name) {
    const json_t *nodes = json_object_get(file->root, "nodes");
    size_t i = 0;
    while (i < json_array_size(nodes) && strcmp(name_of(json_array_get(nodes, i)), name) != 0)
        i++;
    require(i < json_array_size(nodes));
    return json_array_get(nodes, i);
}

static json_t *primitive_of(const glb *file, const char *node, size_t index) {
    return json_array_get(
        json_object_get(follow(file, node_named(file, node), "mesh", "meshes"), "primitives"),
        index);
}

static size_t count_of(const glb *file, const json_t *primitive) {
    return integer(follow(file, json_object_get(primitive, "attributes"), "POSITION", "accessors"),
                   "count");
}

static float part_of(const glb *file, const json_t *primitive, const char *attribute, size_t vertex,
                     size_t part) {
    const json_t *accessor =
        follow(file, json_object_get(primitive, "attributes"), attribute, "accessors");
    const json_t *view = follow(file, accessor, "bufferView", "bufferViews");
    size_t stride = integer(view, "byteStride") ? integer(view, "byteStride") : sizeof(float[3]);
    float value;
    memcpy(&value,
           file->binary + integer(view, "byteOffset") + integer(accessor, "byteOffset") +
               vertex * stride + part * sizeof value,
           sizeof value);
    return value;
}

static trk_vec3 vector_of(const glb *file, const json_t *primitive, const char *attribute,
                          size_t vertex) {
    return (trk_vec3){part_of(file, primitive, attribute, vertex, 0),
                      part_of(file, primitive, attribute, vertex, 1),
                      part_of(file, primitive, attribute, vertex, 2)};
}

static void a_road_has_a_primitive_for_each_material(void **state) {
    (void)state;
    static const char *const names[] = {"asphalt", "kerb", "concrete"};
    glb file = export_glb(read_text(STRAIGHT(ROAD), NULL), (trk_write_desc){0});
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_string_equal(
            name_of(follow(&file, primitive_of(&file, "a", i), "material", "materials")), names[i]);
    assert_null(primitive_of(&file, "a", COUNT_OF(names)));
    close_glb(&file);
}

static void assert_true_to_its_bytes(const glb *file, const json_t *primitive) {
    const json_t *positions =
        follow(file, json_object_get(primitive, "attributes"), "POSITION", "accessors");
    const json_t *indices = follow(file, primitive, "indices", "accessors");
    const char *bytes =
        file->binary + integer(follow(file, indices, "bufferView", "bufferViews"), "byteOffset");
    size_t count = count_of(file, primitive), used_count = 0;
    bool *is_used = calloc(count, sizeof *is_used);
    require(is_used);
    for (size_t i = 0; i < integer(indices, "count"); i++) {
        uint32_t vertex;
        memcpy(&vertex, bytes + i * sizeof vertex, sizeof vertex);
        require(vertex < count);
        used_count += !is_used[vertex];
        is_used[vertex] = true;
    }
    free(is_used);
    assert_int_equal(used_count, count);
    trk_vec3 min = vector_of(file, primitive, "POSITION", 0), max = min, stated[2];
    for (size_t i = 1; i < count; i++) {
        trk_vec3 at = vector_of(file, primitive, "POSITION", i);
        min = v3_min(min, at);
        max = v3_max(max, at);
    }
    require(json_unpack((json_t *)positions, "{s[FFF] s[FFF]}", "min", &stated[0].x, &stated[0].y,
                        &stated[0].z, "max", &stated[1].x, &stated[1].y, &stated[1].z) == 0);
    assert_vec3_near(min, (float)stated[0].x, (float)stated[0].y, (float)stated[0].z, 0);
    assert_vec3_near(max, (float)stated[1].x, (float)stated[1].y, (float)stated[1].z, 0);
}

/* They are written before the vertices are made. */
static void counts_and_bounds_are_exact_for_any_road(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 12; seed++) {
        trk_write_desc desc = {.mesh.subdivisions = seed % 8 < 4 ? 0 : 10};
        glb file = export_glb(random_road(seed), desc);
        require(primitive_of(&file, "a", 0));
        for (size_t i = 0; primitive_of(&file, "a", i); i++)
            assert_true_to_its_bytes(&file, primitive_of(&file, "a", i));
        close_glb(&file);
    }
}

/* Seen from above while driving along X, a picture's right is the track's right, and its top is
 * ahead. glTF's v is 0 at the top, and its bitangent points there. */
static void lettering_reads_the_right_way_round(void **state) {
    (void)state;
    glb file =
        export_glb(read_text(STRAIGHT(ROAD), NULL), (trk_write_desc){.z_up = true, .tile = 30});
    const json_t *asphalt = primitive_of(&file, "a", 0);
    assert_int_equal(count_of(&file, asphalt), 4);
    for (size_t i = 0; i < 4; i++) {
        trk_vec3 at = vector_of(&file, asphalt, "POSITION", i);
        assert_near(part_of(&file, asphalt, "TEXCOORD_0", i, 0), 0.5 - at.y / 10, 1e-6);
        assert_near(part_of(&file, asphalt, "TEXCOORD_0", i, 1), 4 - at.x / 30, 1e-6);
        assert_vec3_near(vector_of(&file, asphalt, "TANGENT", i), 0, -1, 0, 1e-6);
        assert_near(part_of(&file, asphalt, "TANGENT", i, 3), 1, 0);
    }
    close_glb(&file);
}

static void a_loop_holds_a_whole_number_of_tiles(void **state) {
    (void)state;
    trk_track *track =
        read_file(EXAMPLES "circuit.track.json", &(trk_read_desc){.profile = &(trk_profile){0}});
    assert_near(curve_length(track), 1334.6, 0.05);
    char *text = written(track, "out.obj", &(trk_write_desc){.tile = 10}, NULL);
    double highest = 0;
    for (char *line = text; (line = strstr(line, "\nvt 1 ")); line++)
        highest = greater(highest, strtod(line + strlen("\nvt 1 "), NULL));
    assert_near(highest, 133, 2e-5);
    free(text);
    glb file = export_glb(track, (trk_write_desc){.tile = 10});
    const json_t *asphalt = primitive_of(&file, "Heron Ridge", 0);
    assert_near(part_of(&file, asphalt, "TEXCOORD_0", 0, 1), 133, 0);
    double lowest = INFINITY;
    for (size_t i = 0; i < count_of(&file, asphalt); i++)
        lowest = lesser(lowest, part_of(&file, asphalt, "TEXCOORD_0", i, 1));
    assert_near(lowest, 0, 2e-5);
    close_glb(&file);
}

static void obj_names_a_library_whose_pictures_are_beside_it(void **state) {
    (void)state;
    trk_track *track = read_text(STRAIGHT(ROAD), NULL);
    char *text = written(track, "my_road.obj", NULL, NULL);
    char *spaced = written(track, "my road.obj", NULL, NULL), *library = load("my_road.mtl", NULL);
    assert_true(strstr(text, "\nmtllib my_road.mtl\n") && strstr(text, "\nusemtl kerb\n"));
    assert_true(strstr(spaced, "\nmtllib my_road.") && !strstr(spaced, "my_road.mtl"));
    assert_non_null(strstr(library, "\nmap_Kd my_road-asphalt.png\n"));
    assert_non_null(strstr(text, "\nvt 1 8.3333")); /* 100 m, in cycles of 1.2 widths */
    assert_true(strstr(library, "\nNs ") < strstr(library, "\nKs "));
    free(spaced);
    png_image image = {.version = PNG_IMAGE_VERSION};
    require(png_image_begin_read_from_file(&image, "my_road-asphalt.png"));
    image.format = PNG_FORMAT_GRAY;
    uint8_t *pixels = malloc(PNG_IMAGE_SIZE(image));
    require(pixels && png_image_finish_read(&image, NULL, pixels, 0, NULL));
    const uint8_t *dashed_row = pixels + (size_t)image.height / 4 * image.width;
    assert_true(dashed_row[image.width / 2] > 200 && dashed_row[image.width / 4] < 100);
    free(pixels);
    free(text);
    free(library);
    text = written(track, "no-library", &(trk_write_desc){.format = "obj"}, NULL);
    assert_null(strstr(text, "mtllib"));
    free(text);
    trk_track_destroy(track);
}

static void obj_replaces_only_the_files_of_an_earlier_export(void **state) {
    (void)state;
    static const char *const others[] = {"own.mtl", "own-asphalt.png"};
    trk_track *track = read_text(STRAIGHT(ROAD), NULL);
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        trk_error error;
        store(others[i], "mine");
        assert_false(trk_track_write(track, "own.obj", NULL, &error));
        assert_message(&error, TRK_ERROR_INPUT, others[i]);
        char *kept = load(others[i], NULL);
        assert_string_equal(kept, "mine");
        free(kept);
        assert_true(access("own.obj", F_OK) != 0 && access(others[1 - i], F_OK) != 0);
        require(remove(others[i]) == 0);
    }
    assert_true(trk_track_write(track, "own.obj", NULL, NULL));
    store("own-asphalt.png", "an older picture");
    require(remove("own.obj") == 0);
    assert_true(trk_track_write(track, "own.obj", NULL, NULL));
    require(remove("own.obj") == 0 && remove("own.mtl") == 0);
    assert_true(trk_track_write(track, "own.obj", NULL, NULL));
    store("own.mtl", "# another program's, for its own.obj\n");
    assert_true(trk_track_write(track, "own.obj", NULL, NULL));
    trk_track_destroy(track);
}

static void materials_whose_names_differ_by_a_space_stay_apart(void **state) {
    (void)state;
    trk_track *track = read_text(
        STRAIGHT(
            "\"profile\": {\"materials\": {\"a b\": {}, \"a_b\": {}}, \"outlines\": [{\"points\": "
            "[{\"anchor\": \"left\", \"material\": \"a b\"}, {\"material\": \"a_b\"}, "
            "{\"anchor\": \"right\"}]}]}"),
        NULL);
    char *text = written(track, "two.obj", NULL, NULL);
    assert_true(strstr(text, "\nusemtl a_b\n") && strstr(text, "\nusemtl a_b_2\n"));
    free(text);
    trk_track_destroy(track);
}

static void a_texture_is_embedded_as_it_is_or_refused(void **state) {
    (void)state;
    store("sign.jpg", "\xff\xd8\xffpicture");
    glb file = export_glb(read_text(STRAIGHT(TEXTURED("sign.jpg")), NULL), (trk_write_desc){0});
    const json_t *image = json_array_get(json_object_get(file.root, "images"), 0);
    assert_string_equal(json_string_value(json_object_get(image, "mimeType")), "image/jpeg");
    assert_memory_equal(
        file.binary + integer(follow(&file, image, "bufferView", "bufferViews"), "byteOffset"),
        "\xff\xd8\xffpicture", 10);
    close_glb(&file);
    store("notes.txt", "no picture");
    const refusal cases[] = {
        {STRAIGHT(TEXTURED("notes.txt")), "not a PNG or JPEG"},
        {STRAIGHT(TEXTURED("none.png")), "none.png of the material \"asphalt\": cannot open"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trk_track *track = read_text(cases[i].text, NULL);
        trk_error error;
        assert_false(trk_track_write(track, "bad.obj", NULL, &error));
        assert_message(&error, TRK_ERROR_INPUT, cases[i].message);
        assert_true(access("bad.obj", F_OK) != 0 && access("bad.mtl", F_OK) != 0);
        trk_track_destroy(track);
    }
}

static void the_colour_of_a_material_shows_through_its_texture(void **state) {
    (void)state;
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = 3, .height = 1, .format = PNG_FORMAT_RGBA};
    uint8_t pixels[] = {0, 0, 0, 0, 255, 0, 0, 51, 255, 0, 0, 255};
    require(png_image_write_to_file(&image, "decal.png", 0, pixels, 0, NULL));
    trk_track *track =
        read_text(STRAIGHT("\"profile\": {\"base\": \"ribbon\", \"materials\": {\"asphalt\": "
                           "{\"colour\": \"#0000ff\", \"texture\": \"decal.png\"}}}"),
                  NULL);
    free(written(track, "clear.obj", NULL, NULL));
    require(png_image_begin_read_from_file(&image, "clear-asphalt.png"));
    assert_int_equal(image.format, PNG_FORMAT_RGB);
    require(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    assert_memory_equal(pixels, ((uint8_t[]){0, 0, 255, 51, 0, 204, 255, 0, 0}), 9);
    trk_track_destroy(track);
}

static void different_materials_of_one_name_stay_apart(void **state) {
    (void)state;
    trk_track *track = read_text(STRAIGHT(ROAD), NULL);
    trk_path_desc desc = path_of(track, 0);
    trk_path_details details = {
        .name = "b",
        .profile = {.materials = &(trk_material){.name = "asphalt"}, .material_count = 1}};
    require(trk_track_insert_path(track, 1, &desc, &details, NULL));
    glb file = export_glb(track, (trk_write_desc){0});
    assert_string_equal(
        name_of(follow(&file, primitive_of(&file, "b", 0), "material", "materials")), "asphalt_2");
    close_glb(&file);
}

/* A circle of radius 100 with 2000 knots. Chords that stay within 0.04 of it need 111. */
static void a_collider_is_coarser_than_the_knots_and_stays_on_the_track(void **state) {
    (void)state;
    growing_text text = {0};
    append(&text, "x,y,width\n");
    for (int i = 0; i < 2000; i++)
        append(&text, "%.6f,%.6f,10\n", 100 * cos(i * PI / 1000), 100 * sin(i * PI / 1000));
    glb file = export_glb(read_text(text.bytes, NULL), (trk_write_desc){.collider = true});
    const json_t *collider = primitive_of(&file, "path_0-colonly", 0);
    assert_in_range(count_of(&file, collider), 2 * 111, 3 * 111);
    for (size_t i = 0; i < count_of(&file, collider); i++)
        assert_near(fabs(v3_length(vector_of(&file, collider, "POSITION", i)) - 100), 5, 0.01);
    close_glb(&file);
    free(text.bytes);
}

static void lines_lie_on_the_track(void **state) {
    (void)state;
    trk_track *line = read_text("x,y\n10,2\n50,-3\n", NULL);
    glb file = export_glb(read_text(STRAIGHT(ROAD), NULL),
                          (trk_write_desc){.lines = (const trk_track *[]){line}, .line_count = 1});
    const json_t *centre = primitive_of(&file, "a-centre_line", 0),
                 *given = primitive_of(&file, "line_0", 0);
    assert_true(integer(centre, "mode") == 3 && count_of(&file, centre) == 2);
    assert_vec3_near(vector_of(&file, centre, "POSITION", 1), 100, 1, 0, 1e-4);
    assert_vec3_near(vector_of(&file, given, "POSITION", 1), 50, 1, 3, 1e-4);
    close_glb(&file);
    trk_track_destroy(line);
}

/* A quarter turn about Y takes a model's front, +Z, to +X. */
static void props_are_nodes_that_face_along_the_track(void **state) {
    (void)state;
    glb file = export_glb(
        read_text(
            STRAIGHT(
                "\"props\": [{\"name\": \"po\\\"st\", \"anchor\": \"left\", \"spacing\": 50}]"),
            NULL),
        (trk_write_desc){0});
    assert_int_equal(json_array_size(json_object_get(node_named(&file, "a-props"), "children")), 3);
    trk_vec3 at, axis;
    double w;
    require(json_unpack(node_named(&file, "po\"st_1"), "{s[FFF] s[FFFF]}", "translation", &at.x,
                        &at.y, &at.z, "rotation", &axis.x, &axis.y, &axis.z, &w) == 0);
    assert_vec3_near(at, 50, 1, -5, 1e-4);
    assert_vec3_near(axis, 0, sqrt(0.5), 0, 1e-6);
    assert_near(w, sqrt(0.5), 1e-6);
    close_glb(&file);
}

#define LAMPS                                                                                      \
    STRAIGHT("\"props\": [{\"model\": \"lamp\", \"anchor\": \"left\", \"spacing\": 50, "           \
             "\"scale\": 2}, {\"model\": \"lamp\", \"name\": \"last\"}]")

/* A lamp is 8 m high, and its arm reaches 2.4 m forwards. */
static void props_with_one_model_share_a_mesh_that_faces_forwards(void **state) {
    (void)state;
    for (int z_up = 0; z_up < 2; z_up++) {
        glb file = export_glb(read_text(LAMPS, NULL), (trk_write_desc){.z_up = z_up});
        assert_int_equal(integer(node_named(&file, "lamp_1"), "mesh"),
                         integer(node_named(&file, "last_3"), "mesh"));
        assert_near(json_number_value(
                        json_array_get(json_object_get(node_named(&file, "lamp_1"), "scale"), 0)),
                    2, 0);
        trk_vec3 most = {0};
        for (size_t i = 0; i < 3; i++) {
            const json_t *primitive = primitive_of(&file, "lamp_0", i);
            for (size_t k = 0; k < count_of(&file, primitive); k++)
                most = v3_max(most, vector_of(&file, primitive, "POSITION", k));
        }
        assert_near(z_up ? most.x : most.z, 2.4, 1e-3);
        assert_near(z_up ? most.z : most.y, 8, 1e-2);
        close_glb(&file);
    }
}

static void obj_has_a_copy_of_a_model_for_each_prop_up_to_a_limit(void **state) {
    (void)state;
    trk_track *track = read_text(LAMPS, NULL);
    char *text = written(track, "lamps.obj", &(trk_write_desc){.z_up = true}, NULL);
    assert_true(strstr(text, "\no last_3\n") && strstr(text, "\nusemtl zinc\n"));
    trk_vec3 most = {0}, at;
    size_t positions = 0, highest = 0, corner;
    for (const char *line = text; line; line = strchr(line + 1, '\n')) {
        if (sscanf(line, "\nv %lf %lf %lf", &at.x, &at.y, &at.z) == 3) {
            most = v3_max(most, at);
            positions++;
        }
        if (sscanf(line, "\nf %*u//%*u %*u//%*u %zu//", &corner) == 1 && corner > highest)
            highest = corner;
    }
    assert_vec3_near(most, 100 + 2 * 2.4, 5 + 2 * 0.19, 1 + 2 * 8, 0.02);
    assert_in_range(highest, positions - 7, positions);
    free(text);
    trk_track_destroy(track);
    track = read_text(STRAIGHT("\"props\": [{\"model\": \"gantry\", \"spacing\": 1e-9}]"), NULL);
    trk_error error;
    assert_false(trk_track_write(track, "many.obj", NULL, &error));
    assert_message(&error, TRK_ERROR_LIMIT, "GLB shares their models");
    trk_track_destroy(track);
}

static void csv_keeps_the_origin_when_asked_to(void **state) {
    (void)state;
    trk_track *track = read_text("lat,lon\n47.25,11.5\n47.251,11.5\n", NULL);
    for (int keep = 0; keep < 2; keep++) {
        free(written(track, "out.csv", &(trk_write_desc){.keep_origin = keep}, NULL));
        trk_track *again = read_file("out.csv", NULL);
        const trk_origin *origin = trk_track_describe(again).origin;
        assert_true(keep ? origin && origin->latitude_deg ==
                                         trk_track_describe(track).origin->latitude_deg
                         : !origin);
        trk_track_destroy(again);
    }
    trk_track_destroy(track);
}

static void csv_keeps_the_channels_when_asked_to(void **state) {
    (void)state;
    trk_track *track = read_text("x,y,speed (km/h),=cmd\n0,0,10,1\n100,0,30,1\n", NULL);
    char *text =
        written(track, "out.csv", &(trk_write_desc){.step = 50, .keep_channels = true}, NULL);
    assert_non_null(strstr(text, ",speed (km/h),'=cmd\n"));
    trk_track *again = read_file("out.csv", NULL);
    trk_path_details path = trk_track_details(again, 0);
    require(path.channel_count >= 2);
    size_t speed = path.channel_count - 2;
    assert_string_equal(path.meanings[speed].unit, "km/h");
    for (int row = 0; row < 3; row++)
        assert_near(path.channels[speed].values[row], 10 + 10 * row, 1e-4);
    free(text);
    trk_track_destroy(again);
    trk_track_destroy(track);
}

static bool always(void *context) {
    (void)context;
    return true;
}

static void writing_fails_cleanly_when_memory_runs_out_or_it_is_cancelled(void **state) {
    (void)state;
    static const char *const files[] = {"fail.glb", "fail.obj", "fail.json"};
    static const char text[] =
        STRAIGHT("\"profile\": {\"base\": \"ribbon\", \"materials\": {\"asphalt\": {\"pattern\": "
                 "\"joints\"}}}, \"props\": [{\"name\": \"post\"}]");
    counted_heap heap = {0};
    trk_host host = counted_host(&heap);
    trk_track *track = read_text(text, &(trk_read_desc){.host = &host});
    long live = heap.live;
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        trk_error error;
        assert_false(
            trk_track_write(track, files[i], &(trk_write_desc){.cancelled = always}, &error));
        assert_int_equal(error.status, TRK_ERROR_CANCELLED);
        long failures = 0;
        for (heap.failing_call = heap.calls + 1;
             !trk_track_write(track, files[i], &(trk_write_desc){.collider = true}, &error);
             heap.failing_call = heap.calls + ++failures + 1) {
            assert_int_equal(error.status, TRK_ERROR_MEMORY);
            assert_true(heap.live == live && access(files[i], F_OK) != 0);
        }
        assert_true(failures > 0);
        heap.failing_call = 0;
    }
    trk_track_destroy(track);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_road_has_a_primitive_for_each_material),
        cmocka_unit_test(counts_and_bounds_are_exact_for_any_road),
        cmocka_unit_test(lettering_reads_the_right_way_round),
        cmocka_unit_test(a_loop_holds_a_whole_number_of_tiles),
        cmocka_unit_test(obj_names_a_library_whose_pictures_are_beside_it),
        cmocka_unit_test(obj_replaces_only_the_files_of_an_earlier_export),
        cmocka_unit_test(materials_whose_names_differ_by_a_space_stay_apart),
        cmocka_unit_test(a_texture_is_embedded_as_it_is_or_refused),
        cmocka_unit_test(the_colour_of_a_material_shows_through_its_texture),
        cmocka_unit_test(different_materials_of_one_name_stay_apart),
        cmocka_unit_test(a_collider_is_coarser_than_the_knots_and_stays_on_the_track),
        cmocka_unit_test(lines_lie_on_the_track),
        cmocka_unit_test(props_are_nodes_that_face_along_the_track),
        cmocka_unit_test(props_with_one_model_share_a_mesh_that_faces_forwards),
        cmocka_unit_test(obj_has_a_copy_of_a_model_for_each_prop_up_to_a_limit),
        cmocka_unit_test(csv_keeps_the_origin_when_asked_to),
        cmocka_unit_test(csv_keeps_the_channels_when_asked_to),
        cmocka_unit_test(writing_fails_cleanly_when_memory_runs_out_or_it_is_cancelled),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
