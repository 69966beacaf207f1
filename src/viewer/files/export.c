/* The export dialog has the options of `trackmesh export`. The library's table of formats says
 * which there are and which options each heeds; the others are greyed out. */
#include <string.h>

#include "viewer/edit/settings.h"
#include "viewer/files/internal.h"

static const double MAX_LENGTH = TRK_MAX_COORDINATE, MIN_LENGTH = 0.01;

/* A track file is saved, not exported. */
static bool is_exported(const trk_format *format) {
    return format && !has_suffix(format->ending, TRACK_SUFFIX);
}

bool is_export_name(const char *name) {
    return is_exported(trk_format_find(TRK_FORMAT_WRITTEN, NULL, name));
}

const char *export_ending(const files *f) {
    const trk_format *format = f->export_choices.format;
    return (format ? format : trk_format_find(TRK_FORMAT_WRITTEN, "glb", NULL))->ending;
}

/* An ending that is typed counts for more than the last button. */
static const trk_format *format_in_use(const files *f) {
    const char *name = f->chooser.name;
    return trk_format_find(TRK_FORMAT_WRITTEN, NULL,
                           is_export_name(name) ? name : export_ending(f));
}

void show_export_formats(files *f) {
    const trk_format *format, *in_use = format_in_use(f);
    int count = 0;
    for (size_t i = 0; (format = trk_format_at(TRK_FORMAT_WRITTEN, i)); i++)
        count += is_exported(format);
    ui_share_row(count);
    for (size_t i = 0; (format = trk_format_at(TRK_FORMAT_WRITTEN, i)); i++) {
        if (is_exported(format) && ui_button(format->title, format == in_use)) {
            f->export_choices.format = format;
            set_suffix(f->chooser.name, format->ending);
            f->chooser.wants_focus = true;
        }
    }
}

static void show_switch(const char *label, const char *help, bool applies, bool *value) {
    ui_begin_disabled(!applies);
    ui_checkbox(label, value);
    ui_tooltip(help);
    ui_end_disabled();
}

/* 0 leaves it to the library. */
static void show_length(const char *label, const char *help, bool applies, double *metres) {
    ui_begin_disabled(!applies);
    if (ui_number(label, metres, 0.02, 0, MAX_LENGTH, *metres > 0 ? "%.2f m" : "automatic") &&
        *metres > 0 && *metres < MIN_LENGTH)
        *metres = MIN_LENGTH;
    ui_tooltip(help);
    ui_end_disabled();
}

/* Whether the ground is exported is a setting of the track, so this is an edit. */
static void show_ground(files *f, bool applies) {
    editor *ed = &f->doc->editor;
    trk_track_settings settings = trk_track_get_settings(ed->model.track);
    bool before = settings.ground == TRK_GROUND_ON, after = before;
    show_switch("Ground", "Adds the ground. The track file remembers this.", applies, &after);
    settings.ground = after ? TRK_GROUND_ON : TRK_GROUND_AUTO;
    trk_error error;
    if (after != before && !editor_set_settings(ed, &settings, &error))
        memcpy(f->problem, error.message, sizeof f->problem);
}

void show_export_options(files *f) {
    export_choices *chosen = &f->export_choices;
    trk_write_desc *options = &chosen->options;
    unsigned traits = format_in_use(f)->traits;
    bool has_triangles = traits & TRK_FORMAT_TRIANGLES;
    const trk_track *const *lines;
    bool has_lines = f->hooks.lines(f->hooks.context, &lines) > 0;
    ui_share_row(4);
    show_ground(f, has_triangles);
    show_switch("Collider", "Adds a coarser node NAME-colonly for each path",
                traits & TRK_FORMAT_SCENE, &options->collider);
    show_switch("Open lines", "Adds the lines that are open, for a game's own drivers",
                traits & TRK_FORMAT_SCENE && has_lines, &chosen->adds_lines);
    show_switch("Z up", "Keeps the track's axes; most engines want Y up", has_triangles,
                &options->z_up);
    ui_share_row(2);
    show_switch("Keep the origin", "Starts with a comment that gives the place on the Earth",
                traits & TRK_FORMAT_COLUMNS, &options->keep_origin);
    show_switch("Keep the channels", "Adds a column for each channel, such as a speed",
                traits & TRK_FORMAT_COLUMNS, &options->keep_channels);
    show_length("Step", "The distance between rows, or a height map's pixels",
                traits & TRK_FORMAT_STEPPED, &options->step);
    show_length("Tile", "Textures repeat about this often, a whole number of times round a loop",
                has_triangles, &options->tile);
    ui_begin_disabled(!has_triangles);
    ui_text_box("Textures from", chosen->textures_from, sizeof chosen->textures_from, false);
    ui_tooltip("Pictures under this folder may be embedded too");
    ui_end_disabled();
}

bool export_to(files *f, const char *file, trk_error *error) {
    export_choices *chosen = &f->export_choices;
    trk_write_desc options = chosen->options;
    chosen->format = trk_format_find(TRK_FORMAT_WRITTEN, NULL, file);
    options.textures_from = chosen->textures_from[0] ? chosen->textures_from : NULL;
    trk_height_map map = {0};
    options.height_map = &map;
    if (chosen->adds_lines)
        options.line_count = f->hooks.lines(f->hooks.context, &options.lines);
    if (!document_export(f->doc, file, &options, error))
        return false;
    if (map.side == 0) {
        banner_say(f->banner, "Exported %s", file);
        return true;
    }
    /* An engine asks for these numbers, so they stay until they are dismissed. */
    banner_warn(f->banner,
                "Exported %s: %zu pixels over %.12g m each way, from x = %.12g, y = %.12g at the "
                "bottom left; black is z = %.3f and white z = %.3f",
                file, map.side, map.max.x - map.min.x, map.min.x, map.min.y, map.min.z, map.max.z);
    return true;
}
