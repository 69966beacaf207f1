/* Listing the strokes of posts, the pick and markers. */
#include "render/overlay/marks.h"

static const colour RED = {1, 0, 0};
static const colour WHITE = {1, 1, 1};
static const colour POST = {0.45F, 0.49F, 0.53F};

/* In track widths. */
static const double POST_SPACING = 2;
static const double POST_WIDTH = 0.06;
static const double POST_LEAST_HEIGHT = 0.25;
static const double POST_GAP = 0.04; /* at least, under the surface that a post must not pierce */

/* In window units. */
static const double RING_UNITS = 9;
static const double TINY_TRIANGLE_UNITS = 12;
static const double MARKER_UNITS = 11;

static const double POST_LEAST_UPRIGHT = 0.2; /* the z of the surface's normal */
enum { RING_SIDES = 24 };

void posts_add(stroke_list *list, const trk_meshed *meshed, uint32_t id, const mesh_summary *path,
               const camera *cam, double spacing, double ground) {
    double width = path->info.typical_width;
    trk_meshed_path own;
    if (2 * path->info.length < spacing || !(width > 0) || !trk_meshed_find(meshed, id, &own))
        return;
    /* Doubling keeps posts in their places while a track is edited or grows. */
    double step = POST_SPACING * width;
    step *= exp2(ceil(log2(greater(spacing / step, 1))));
    size_t count = (size_t)ceil(path->info.length / step - 0.5);
    for (size_t i = 0; i < count; i++) {
        trk_sample here = trk_mesh_sample(path->mesh, ((double)i + 0.5) * step);
        trk_vec3 top = v3_add_scaled(trk_meshed_place(meshed, own.index, own.start + here.s, 0),
                                     here.normal, -greater(POST_GAP * width, path->depth));
        if (here.normal.z < POST_LEAST_UPRIGHT || top.z - ground < POST_LEAST_HEIGHT * width ||
            trk_meshed_pick_ray(meshed, top, (trk_vec3){0, 0, -1}, &(trk_hit){0}))
            continue;
        /* Posts that are too thin to be things fade to mere guides. */
        double opacity = clamp(POST_WIDTH * width / camera_scale_at(cam, top), 0.35, 1);
        strokes_add(list, top, POST, opacity);
        strokes_add(list, (trk_vec3){top.x, top.y, ground}, POST, opacity);
    }
}

stroke_style posts_style(double width) {
    return (stroke_style){.units = 1, .metres = POST_WIDTH * width, .lift_units = -1};
}

static void add_ring(stroke_list *list, const camera *cam, trk_vec3 centre, colour ink) {
    camera_view view = camera_resolve(cam);
    double radius = RING_UNITS * camera_scale_at(cam, centre);
    for (int i = 0; i < 2 * RING_SIDES; i++) {
        int corner = (i + 1) / 2;
        double angle = corner * (2 * PI / RING_SIDES);
        trk_vec3 spoke = v3_add_scaled(v3_scale(view.right, cos(angle)), view.up, sin(angle));
        strokes_add(list, v3_add_scaled(centre, spoke, radius), ink, 1);
    }
}

/* An outline keeps a sliver visible. */
static void add_outline(stroke_list *list, const camera *cam, const trk_hit *hit) {
    double longest = 0;
    for (int i = 0; i < 3; i++) {
        strokes_add(list, hit->corners[i], RED, 1);
        strokes_add(list, hit->corners[(i + 1) % 3], RED, 1);
        longest = greater(longest, v3_distance(hit->corners[i], hit->corners[(i + 1) % 3]));
    }
    if (longest < TINY_TRIANGLE_UNITS * camera_scale_at(cam, hit->point))
        add_ring(list, cam, hit->point, RED);
}

bool marks_draw(const marks *shown, stroke_list *list, frame *canvas, const camera *cam,
                trk_error *error) {
    strokes_begin(list, canvas->anchor);
    for (int i = 0; shown->highlight && i < 3; i++)
        strokes_add(list, shown->highlight->corners[i], RED, 1);
    stroke_group triangle = strokes_end_group(list);
    if (shown->highlight)
        add_outline(list, cam, shown->highlight);
    if (shown->miss)
        add_ring(list, cam, *shown->miss, DARK_COLOUR);
    stroke_group lines = strokes_end_group(list);
    /* The first marker ends on top. */
    for (size_t i = 2 * shown->marker_count; i-- > 0;)
        strokes_add(list, shown->markers[i / 2].position, shown->markers[i / 2].ink, 1);
    stroke_group discs = strokes_end_group(list);
    if (!strokes_send(list, canvas, error))
        return false;

    strokes_fill(list, canvas, triangle);
    strokes_draw(list, canvas, lines, (stroke_style){.units = 1.8});
    strokes_draw(list, canvas, discs,
                 (stroke_style){MARKER_UNITS + 6, .ends = ENDS_ROUND, .ink = &DARK_COLOUR});
    strokes_draw(list, canvas, discs,
                 (stroke_style){MARKER_UNITS + 3.5, .ends = ENDS_ROUND, .ink = &WHITE});
    strokes_draw(list, canvas, discs, (stroke_style){MARKER_UNITS, .ends = ENDS_ROUND});
    return true;
}
