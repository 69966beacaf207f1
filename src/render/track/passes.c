/* The program, indices and uniforms of each pass. */
#include "render/track/passes.h"

/* Where surfaces cross at one height, the later must win. So each is lifted towards the eye by up
 * to this many window units, first by its path's rank and then by s. */
static const double ORDER_LIFT = 0.4;
static const double WIREFRAME_LIFT = 1.5;

enum { MAX_RANKS = 16 }; /* a depth buffer could not tell more apart, so they repeat */

typedef struct pass_style {
    program_kind program;
    list_kind first_list, last_list;
    float stroke_units;
    const float *ink; /* NULL for the material, or the colouring */
} pass_style;

static const float CASING_INK[] = {0.24F, 0.25F, 0.28F, 1};
static const float VERGE_INK[] = {0.68F, 0.72F, 0.56F, 1};
static const float WIREFRAME_INK[] = {1, 0.82F, 0.3F, 1};
static const float NORMAL_INK[] = {0.05F, 0.65F, 0.35F, 1};

static const pass_style pass_styles[] = {
    [PASS_HAIRLINE_CASING] = {PROGRAM_HAIRLINE, LIST_HAIRLINE, LIST_SKETCHES, 4.2F, CASING_INK},
    [PASS_HAIRLINE_VERGE] = {PROGRAM_HAIRLINE, LIST_HAIRLINE, LIST_SKETCHES, 4, VERGE_INK},
    [PASS_HAIRLINE] = {PROGRAM_HAIRLINE, LIST_HAIRLINE, LIST_SKETCHES, 2.2F, NULL},
    [PASS_SURFACE] = {PROGRAM_SURFACE, LIST_SOLID, LIST_TWO_SIDED_PATCHES, 0, NULL},
    [PASS_WIREFRAME] = {PROGRAM_WIREFRAME, LIST_SOLID, LIST_TWO_SIDED_PATCHES, 0, WIREFRAME_INK},
    [PASS_NORMALS] = {PROGRAM_NORMALS, LIST_POINTS, LIST_POINTS, 1.2F, NORMAL_INK},
};

static void set_style(const scene_frame *frame, const drawn_track *track, pass kind,
                      const pass_options *options) {
    const float *ink = pass_styles[kind].ink;
    glUniform4fv(frame_uniform(frame, "ink"), 1, ink ? ink : (const float[4]){0});
    glUniform1i(frame_uniform(frame, "coloured"), !ink && track->colour_by);
    glUniform1i(frame_uniform(frame, "show_sections"), options->sections);
    glUniform1f(frame_uniform(frame, "opacity"), (float)options->opacity);
    glUniform1i(frame_uniform(frame, "band_path"), options->band_path);
    glUniform1i(frame_uniform(frame, "band_length"), (GLint)options->band_length);
    glUniform2f(frame_uniform(frame, "stroke_width"), pass_styles[kind].stroke_units, 0);
    glUniform2f(frame_uniform(frame, "stroke_lift"), pass_styles[kind].stroke_units, 0);

    double at_zero = range_share(track->colour_range, 0);
    double rise = range_share(track->colour_range, 1) - at_zero;
    glUniform2f(frame_uniform(frame, "value_scale"), (float)rise, (float)at_zero);
    double ranks = lesser((double)track->id_count, MAX_RANKS);
    glUniform1i(frame_uniform(frame, "rank_count"), (GLint)ranks);
    glUniform2f(frame_uniform(frame, "lift_units"),
                (float)(kind == PASS_WIREFRAME ? WIREFRAME_LIFT : 0), (float)(ORDER_LIFT / ranks));
}

static GLenum primitive_of(list_kind list) {
    if (list == LIST_HAIRLINE || list == LIST_SKETCHES)
        return GL_LINES_ADJACENCY;
    return list == LIST_POINTS ? GL_POINTS : GL_TRIANGLES;
}

void pass_draw(scene_frame *frame, drawn_track *track, pass kind, const pass_options *options) {
    const pass_style *style = &pass_styles[kind];
    bool is_rich = options->band_path >= 0 || track->profiles.texture_count > 0 ||
                   track->colour_by || options->sections;
    for (list_kind list = style->first_list; list <= style->last_list; list++) {
        if (!track->indices[list].count ||
            !frame_use(frame, style->program, is_rich ? VARIANT_RICH : 0))
            continue;
        drawn_track_bind(track, list);
        glUniform1i(frame_uniform(frame, "from_patch"), is_of_patches(list));
        glUniform1i(frame_uniform(frame, "is_packed"),
                    !is_of_patches(list) &&
                        gpu_stream_describe(track->stream).layout == TRK_LAYOUT_PACKED);
        set_style(frame, track, kind, options);
        /* A solid hides its own back faces, which would cost as much to draw as the rest. */
        if (list == LIST_SOLID || list == LIST_SOLID_PATCHES)
            glEnable(GL_CULL_FACE);
        index_buffer_draw(&track->indices[list], primitive_of(list));
        glDisable(GL_CULL_FACE);
        frame->draw_count++;
    }
}
