/* OBJ, GLB and CSV, read back by other means. */
#include <jansson.h>

#include "io/tracks.h"

#define STRAIGHT "x,y,z,width\n0,0,1,2\n10,0,1,2\n"
#define CIRCUIT EXAMPLES "circuit.track.json"

typedef struct model {
    trk_vec3 *points;
    size_t point_count, point_capacity;
    size_t (*faces)[3];
    size_t face_count, face_capacity;
} model;

static void add_point(model *shape, trk_vec3 point) {
    require(ARRAY_RESERVE(shape->points, shape->point_capacity, shape->point_count + 1));
    shape->points[shape->point_count++] = point;
}

static void add_face(model *shape, const size_t corners[3]) {
    require(ARRAY_RESERVE(shape->faces, shape->face_capacity, shape->face_count + 1));
    for (size_t i = 0; i < 3; i++)
        require(corners[i] < shape->point_count);
    memcpy(shape->faces[shape->face_count++], corners, sizeof *shape->faces);
}

static void free_model(model *shape) {
    free(shape->points);
    free(shape->faces);
}

static model export_obj(trk_track *track, const trk_write_desc *desc) {
    model shape = {0};
    char *text = written(track, "out.obj", desc, NULL);
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
        char *at = line + 2;
        double xyz[3];
        size_t corners[3];
        for (size_t i = 0; i < 3; i++) {
            xyz[i] = strtod(at, &at);
            corners[i] = line[0] == 'f' ? (size_t)xyz[i] - 1 : 0;
            at += strcspn(at, " ");
        }
        if (line[0] == 'v' && line[1] == ' ')
            add_point(&shape, (trk_vec3){xyz[0], xyz[1], xyz[2]});
        else if (line[0] == 'f')
            add_face(&shape, corners);
    }
    free(text);
    return shape;
}

static json_t *glb_json(const char *bytes, const char **binary) {
    uint32_t length;
    memcpy(&length, bytes + 12, sizeof length);
    *binary = bytes + 20 + length + 8;
    json_t *root = json_loadb(bytes + 20, length, 0, NULL);
    require(root);
    return root;
}

/* Of a track with one path. */
static model export_glb(trk_track *track, const trk_write_desc *desc) {
    model shape = {0};
    const char *binary;
    char *bytes = written(track, "out.glb", desc, NULL);
    json_t *root = glb_json(bytes, &binary);
    trk_vec3 origin = {0};
    int vertex_bytes, stride, index_offset, index_bytes;
    require(json_unpack(root, "{s[{s?[FFF]}] s[{si si}{si si}]}", "nodes", "translation", &origin.x,
                        &origin.y, &origin.z, "bufferViews", "byteLength", &vertex_bytes,
                        "byteStride", &stride, "byteOffset", &index_offset, "byteLength",
                        &index_bytes) == 0);
    for (int at = 0; at < vertex_bytes; at += stride) {
        float xyz[3];
        memcpy(xyz, binary + at, sizeof xyz);
        add_point(&shape, v3_add(origin, (trk_vec3){xyz[0], xyz[1], xyz[2]}));
    }
    for (int at = 0; at < index_bytes; at += 12) {
        uint32_t corners[3];
        memcpy(corners, binary + index_offset + at, sizeof corners);
        add_face(&shape, (size_t[]){corners[0], corners[1], corners[2]});
    }
    json_decref(root);
    free(bytes);
    return shape;
}

static model (*const exporters[])(trk_track *, const trk_write_desc *) = {export_obj, export_glb};

static trk_vec3 face_normal(const model *shape, size_t face) {
    trk_vec3 first = shape->points[shape->faces[face][0]];
    return v3_scale(v3_cross(v3_sub(shape->points[shape->faces[face][1]], first),
                             v3_sub(shape->points[shape->faces[face][2]], first)),
                    0.5);
}

static void meshes_are_y_up_unless_asked_otherwise(void **state) {
    (void)state;
    trk_track *track = read_text(STRAIGHT, NULL);
    for (size_t i = 0; i < 2 * COUNT_OF(exporters); i++) {
        bool z_up = i % 2;
        model shape = exporters[i / 2](track, &(trk_write_desc){.z_up = z_up});
        require(shape.point_count == 4 && shape.face_count == 2);
        assert_vec3_near(shape.points[0], 0, 1, z_up ? 1 : -1, 0);
        assert_vec3_near(face_normal(&shape, 1), 0, z_up ? 0 : 10, z_up ? 10 : 0, 0);
        free_model(&shape);
    }
    trk_track_destroy(track);
}

static void chunks_are_welded_past_16_bit_indices_far_from_zero(void **state) {
    (void)state;
    enum { STEPS = 40000 };
    trk_track *track = read_text("x,y,width\n500000.001,5400000,2\n500400.001,5400000,2\n", NULL);
    for (size_t i = 0; i < COUNT_OF(exporters); i++) {
        model shape = exporters[i](track, &(trk_write_desc){.mesh.subdivisions = STEPS});
        require(shape.point_count == 2 * (size_t)(STEPS + 1));
        assert_int_equal(shape.face_count, 2 * STEPS);
        assert_vec3_near(shape.points[0], 500000.001, 0, -5400001, 2e-4);
        free_model(&shape);
    }
    trk_track_destroy(track);
}

static void repaired_folds_leave_no_empty_triangles(void **state) {
    (void)state;
    trk_track *track = read_file(EXAMPLES "hairpin.track.json",
                                 &(trk_read_desc){.width = 14, .profile = &(trk_profile){0}});
    require(
        trk_track_shape(track, &(trk_shape_desc){.flat = true}, NULL)); /* so it has no strips */
    trk_mesh *mesh = trk_mesh_create(trk_track_path(track, 0), NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(exporters); i++) {
        model shape = exporters[i](track, NULL);
        double area = 0;
        for (size_t face = 0; face < shape.face_count; face++) {
            assert_true(v3_length(face_normal(&shape, face)) > 0);
            area += v3_length(face_normal(&shape, face));
        }
        assert_true(shape.face_count < trk_mesh_describe(mesh).triangle_count);
        assert_near(area, trk_mesh_measure(mesh).area, 0.01);
        free_model(&shape);
    }
    trk_mesh_destroy(mesh);
    trk_track_destroy(track);
}

/* Euler: a closed surface of triangles has F / 2 + 2 points, less 2 for each hole through it. */
static void a_closed_profile_is_watertight_in_obj(void **state) {
    (void)state;
    trk_profile *profile = trk_profile_read(EXAMPLES "barriers.profile.json", NULL);
    for (trk_closure closure = TRK_CLOSURE_OPEN; closure <= TRK_CLOSURE_CLOSED; closure++) {
        trk_track *track =
            read_file(CIRCUIT, &(trk_read_desc){.closure = closure, .profile = profile});
        model shape = export_obj(track, NULL);
        assert_int_equal(shape.point_count,
                         shape.face_count / 2 + (closure == TRK_CLOSURE_OPEN ? 2 : 0));
        free_model(&shape);
        trk_track_destroy(track);
    }
    trk_profile_destroy(profile);
}

static void names_stay_text(void **state) {
    (void)state;
    const char *name = "=1+1\"><script>\nv 9 9 9 #\\";
    trk_track *track = read_text(STRAIGHT, NULL);
    trk_path_desc desc = path_of(track, 0);
    assert_true(trk_track_insert_path(track, 0, &desc, &(trk_path_details){.name = name}, NULL));
    assert_true(trk_track_insert_path(track, 1, &(trk_path_desc){0}, NULL, NULL));

    char *text = written(track, "out.obj", NULL, NULL);
    assert_non_null(strstr(text, "\no =1+1\"><script>_v_9_9_9___\n"));
    assert_non_null(strstr(text, "\no path_2\n"));
    assert_non_null(strstr(text, "\nf 5/5/5 6/6/6 7/7/7\n"));
    free(text);
    text = written(track, "out.csv", NULL, NULL);
    assert_null(strpbrk(text, "=\"<"));
    free(text);
    text = written(track, "out.track.json", NULL, NULL);
    trk_track *again = read_text(text, NULL);
    assert_string_equal(trk_track_details(again, 0).name, name);
    free(text);
    text = written(track, "out.glb", NULL, NULL);
    const char *found;
    json_t *root = glb_json(text, &found);
    assert_int_equal(json_unpack(root, "{s[{ss}{}]}", "meshes", "name", &found), 0);
    assert_string_equal(found, name);
    json_decref(root);
    free(text);
    trk_track_destroy(again);
    trk_track_destroy(track);
}

static void csv_rows_are_a_step_apart_and_end_at_the_end(void **state) {
    (void)state;
    trk_track *track =
        read_text("x,y,width_left,width_right,bank_deg\n0,0,1,2,0\n0,10,1,2,0\n", NULL);
    char *text = written(track, "out.txt", &(trk_write_desc){.format = "csv", .step = 4}, NULL);
    assert_ptr_equal(
        strstr(text, "s,x,y,z,heading_deg,curvature,bank_deg,width_left,width_right\n"), text);
    trk_track *rows = read_text(text, NULL);
    static const double distances[] = {0, 4, 8, 10};
    assert_int_equal(path_of(rows, 0).knot_count, COUNT_OF(distances));
    for (size_t i = 0; i < COUNT_OF(distances); i++) {
        assert_vec3_near(path_of(rows, 0).knots[i].position, 0, distances[i], 0, 1e-5);
        assert_near(channel_of(rows, 0, "s")[i], distances[i], 1e-5);
        assert_near(channel_of(rows, 0, "heading_deg")[i], 90, 1e-6);
    }
    free(text);
    trk_track_destroy(rows);
    trk_track_destroy(track);
}

static void assert_same_edges(const trk_track *one, const trk_track *other, size_t path) {
    trk_mesh *a = trk_mesh_create(trk_track_path(one, path), NULL, NULL);
    trk_mesh *b = trk_mesh_create(trk_track_path(other, path), NULL, NULL);
    trk_mesh_info info = trk_mesh_describe(a);
    assert_int_equal(path_of(one, path).closed, path_of(other, path).closed);
    assert_near(trk_mesh_describe(b).length / info.length, 1, 1e-5);
    for (int i = 0; i < 500; i++) {
        trk_sample p = trk_mesh_sample(a, info.length * i / 500);
        trk_sample q = trk_mesh_sample(b, info.length * i / 500);
        assert_near(v3_distance(v3_add_scaled(p.position, p.side, p.width_left),
                                v3_add_scaled(q.position, q.side, q.width_left)),
                    0, info.typical_width / 200);
    }
    trk_mesh_destroy(a);
    trk_mesh_destroy(b);
}

static void csv_reads_back_as_the_same_track(void **state) {
    (void)state;
    static const char *const files[] = {CIRCUIT, EXAMPLES "coaster.track.json",
                                        SEEDS "csv/edges.csv"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        trk_track *track = read_file(files[i], NULL);
        free(written(track, "out.csv", NULL, NULL));
        trk_track *again = read_file("out.csv", NULL);
        for (size_t path = 0; path < trk_track_describe(track).path_count; path++)
            assert_same_edges(track, again, path);
        trk_track_destroy(track);
        trk_track_destroy(again);
    }
}

static void assert_not_written(trk_track *track, const char *file, trk_write_desc desc,
                               trk_status status, const char *part) {
    trk_error error;
    assert_false(trk_track_write(track, file, &desc, &error));
    assert_message(&error, status, part);
    assert_null(fopen(file, "r"));
}

static void what_cannot_be_exported_leaves_no_file(void **state) {
    (void)state;
    trk_track *track = read_text("x,y,width\n0,0,0\n10,0,0\n", NULL);
    assert_not_written(track, "no.stl", (trk_write_desc){0}, TRK_ERROR_INPUT, "must end in .obj");
    assert_not_written(track, "no", (trk_write_desc){.format = "stl"}, TRK_ERROR_INPUT, "\"stl\"");
    assert_not_written(track, "no.obj", (trk_write_desc){0}, TRK_ERROR_INPUT, "no area");
    assert_not_written(track, "no.GLB", (trk_write_desc){0}, TRK_ERROR_INPUT, "no area");
    assert_not_written(track, "no.csv", (trk_write_desc){.step = -1}, TRK_ERROR_INPUT, "step");
    assert_not_written(track, "no.csv", (trk_write_desc){.step = 1e-9}, TRK_ERROR_LIMIT, "rows");
    assert_not_written(track, "no.obj", (trk_write_desc){.mesh.subdivisions = 2000000000},
                       TRK_ERROR_LIMIT, "");
    trk_track_remove_path(track, 0);
    assert_not_written(track, "no.obj", (trk_write_desc){0}, TRK_ERROR_INPUT, "nothing to export");
    trk_track_destroy(track);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(meshes_are_y_up_unless_asked_otherwise),
        cmocka_unit_test(chunks_are_welded_past_16_bit_indices_far_from_zero),
        cmocka_unit_test(repaired_folds_leave_no_empty_triangles),
        cmocka_unit_test(a_closed_profile_is_watertight_in_obj),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(csv_rows_are_a_step_apart_and_end_at_the_end),
        cmocka_unit_test(csv_reads_back_as_the_same_track),
        cmocka_unit_test(what_cannot_be_exported_leaves_no_file),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
