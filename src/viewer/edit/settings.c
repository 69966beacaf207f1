/* Settings are replaced as a whole, by those of a track that has no paths. */
#include "base/fail.h"
#include "base/vec3.h"

#include "viewer/edit/reshape.h"
#include "viewer/edit/settings.h"

bool editor_set_settings(editor *ed, const trk_track_settings *settings, trk_error *error) {
    trk_track *made = trk_track_create_with(settings, NULL, error);
    return made && editor_replace_settings(ed, made, error);
}

bool editor_set_picture(editor *ed, const trk_picture *picture, trk_error *error) {
    trk_track_settings settings = trk_track_get_settings(ed->model.track);
    settings.picture = picture;
    return editor_set_settings(ed, &settings, error);
}

bool editor_scale_picture(editor *ed, trk_vec3 a, trk_vec3 b, double distance, bool with_track,
                          trk_error *error) {
    const trk_picture *old = trk_track_get_settings(ed->model.track).picture;
    double factor = distance / hypot(b.x - a.x, b.y - a.y);
    if (!old || !(factor > 0) || !isfinite(factor))
        return FAIL(error, TRK_ERROR_INPUT, "scaling needs two different points and a distance");
    trk_picture picture = *old;
    picture.centre.x = a.x + factor * (old->centre.x - a.x);
    picture.centre.y = a.y + factor * (old->centre.y - a.y);
    picture.width *= factor;
    if (!editor_set_picture(ed, &picture, error))
        return false;
    if (!with_track)
        return true;
    editor_select_all(ed);
    reshaping how = {.pivot = a, .scale_gain = {factor - 1, factor - 1, 0}};
    bool scaled = editor_reshape(ed, 0, &how, error);
    if (scaled)
        editor_select(ed, ed->path, NO_KNOT);
    else
        editor_cancel_step(ed, NULL);
    return scaled;
}
