/* Reading, shaping, joining and meshing. */
#include "viewer/document/opening.h"

#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "platform/file.h"

static void start_step(const opening_desc *desc, const char *verb, const char *file) {
    if (desc->on_step)
        desc->on_step(desc->progress.context, verb, file);
}

static void tell_notices(const opening_desc *desc, const trk_track *track, bool is_line) {
    trk_track_info info = trk_track_describe(track);
    for (size_t i = 0; desc->on_notice && i < info.notice_count; i++)
        if (!is_line || notice_concerns_line(info.notice_kinds[i]))
            desc->on_notice(info.notices[i]);
}

/* The first that there is. */
static const trk_origin *shared_origin(const opening_desc *desc, const opened_files *opened) {
    const trk_origin *origin = desc->origin;
    for (size_t i = 0; !origin && i < opened->line_count; i++)
        origin = trk_track_describe(opened->logs[i]).origin;
    return origin;
}

static trk_track *read_whole_rows(const char *file, const trk_read_desc *options,
                                  trk_error *error) {
    size_t size = tm_file_facts(file).size;
    char *text = size > 0 ? malloc(size) : NULL;
    FILE *stream = text ? tm_open_to_read(file) : NULL;
    size = stream ? fread(text, 1, size, stream) : 0;
    bool is_text = size > 0 && !memchr(text, '\0', size);
    const char *last_end = is_text ? memrchr(text, '\n', size) : NULL;
    trk_track *track =
        last_end ? trk_track_read_memory(text, (size_t)(last_end + 1 - text), file, options, error)
                 : trk_track_read(file, options, error);
    if (stream)
        fclose(stream);
    free(text);
    return track;
}

/* At first every file is among the lines. */
static bool read_file(const opening_desc *desc, const input_file *file, opened_files *opened,
                      trk_error *error) {
    trk_read_desc options = file->options ? *file->options : (trk_read_desc){0};
    options.progress = desc->progress;
    options.cancelled = desc->cancelled;
    options.origin = shared_origin(desc, opened);
    start_step(desc, "Reading", file->name);
    watched_line line = {.options = file->options};
    if (!watched_file_open(&line.from, file->name, error))
        return false;
    trk_track *track =
        (file->is_growing ? read_whole_rows : trk_track_read)(file->name, &options, error);
    opened->logs[opened->line_count] = track;
    opened->lines[opened->line_count++] = line;
    return track != NULL;
}

static bool drops_keys(const char *kept, const char *other) {
    return other && !(kept && strcmp(kept, other) == 0);
}

/* Whether joining the tracks loses keys of the user's, as only the first one's settings stay. */
static bool drops_user_keys(trk_track *const *tracks, size_t count) {
    trk_track_settings first = trk_track_get_settings(tracks[0]);
    for (size_t i = 1; i < count; i++) {
        trk_track_settings other = trk_track_get_settings(tracks[i]);
        if (drops_keys(first.user_keys, other.user_keys) ||
            drops_keys(first.origin_user_keys, other.origin_user_keys) ||
            (other.picture && other.picture->user_keys))
            return true;
    }
    return false;
}

/* `to` takes the origin of `from` if it has none. */
static bool append_track(trk_track *to, const trk_track *from, trk_error *error) {
    trk_track_settings settings = trk_track_get_settings(to);
    if (!settings.origin)
        settings.origin = trk_track_describe(from).origin;
    bool done = trk_track_set_settings(to, &settings, error);
    for (size_t path = 0; done && path < trk_track_describe(from).path_count; path++)
        done = copy_path(to, from, path, error);
    return done;
}

static bool shape_and_join(const opening_desc *desc, trk_track *const *tracks, trk_error *error) {
    for (size_t i = 0; i < desc->track_count; i++) {
        trk_error cause;
        start_step(desc, "Shaping", desc->files[i].name);
        if (desc->shape && !trk_track_shape(tracks[i], desc->shape, &cause))
            return FAIL(error, cause.status, "%s: %s", desc->files[i].name, cause.message);
        tell_notices(desc, tracks[i], false);
        if (i > 0 && !append_track(tracks[0], tracks[i], error))
            return false;
    }
    return true;
}

/* Takes the track's files out of the lines, and gives them to the document. */
static trk_track *join_tracks(const opening_desc *desc, opened_files *opened, trk_error *error) {
    size_t count = desc->track_count;
    document *doc = &opened->doc;
    if (!shape_and_join(desc, opened->logs, error))
        return NULL;
    trk_track *all = opened->logs[0];
    doc->drops_user_keys = drops_user_keys(opened->logs, count);
    for (size_t i = 0; i < count; i++) {
        watched_file_close(&doc->sources[i]);
        doc->sources[i] = opened->lines[i].from; /* as it was before it was read */
        if (i > 0)
            trk_track_destroy(opened->logs[i]);
    }
    opened->line_count -= count;
    memmove(opened->lines, opened->lines + count, opened->line_count * sizeof *opened->lines);
    memmove(opened->logs, opened->logs + count, opened->line_count * sizeof *opened->logs);
    return all;
}

bool compare_lines(opened_files *opened, const trk_meshed *track, const double *gate,
                   trk_error *error) {
    if (opened->laps)
        return true;
    const char **names = calloc(opened->line_count + 1, sizeof *names);
    if (!names)
        return fail_memory(error);
    for (size_t i = 0; i < opened->line_count; i++)
        names[i] = opened->lines[i].from.file;
    comparison_desc desc = {.logs = opened->logs,
                            .files = names,
                            .log_count = opened->line_count,
                            .track = track,
                            .gate = gate};
    opened->laps = comparison_create(&desc, error);
    memset(opened->logs, 0, opened->line_count * sizeof *opened->logs);
    free(names);
    return opened->laps != NULL;
}

/* Sets `laps` if the track's files are logs to study. */
static bool look_for_laps(const opening_desc *desc, opened_files *opened, trk_error *error) {
    for (size_t i = 0; i < desc->track_count; i++)
        if (!may_be_log(opened->logs[i]) || has_suffix(desc->files[i].name, TRACK_SUFFIX))
            return true;
    start_step(desc, "Looking for laps", "");
    if (!compare_lines(opened, NULL, desc->shape ? desc->shape->gate : NULL, error))
        return false;
    if (comparison_has_subject(opened->laps))
        return true;
    for (size_t i = 0; i < opened->line_count; i++)
        opened->logs[i] = comparison_release_log(opened->laps, i);
    comparison_destroy(opened->laps);
    opened->laps = NULL;
    return true;
}

/* Takes `track`. */
static bool mesh_document(const opening_desc *desc, document *doc, trk_track *track,
                          trk_error *error) {
    trk_meshed_desc meshing = {
        .mesh = desc->mesh, .progress = desc->progress, .cancelled = desc->cancelled};
    trk_error cause;
    start_step(desc, "Meshing", "");
    doc->editor = (editor){.knot = NO_KNOT};
    history_clear(&doc->editor.history);
    return model_open_with(&doc->editor.model, track, &meshing, &cause) ||
           FAIL(error, cause.status, "%s: %s", desc->files[0].name, cause.message);
}

static bool make_document(const opening_desc *desc, opened_files *opened, trk_error *error) {
    document *doc = &opened->doc;
    doc->options = desc->files[0].options;
    doc->textures_from = doc->options ? doc->options->textures_from : NULL;
    for (size_t i = 0; i < desc->track_count; i++)
        if (!document_add_source(doc, desc->files[i].name, error))
            return false;
    if (desc->finds_laps && !look_for_laps(desc, opened, error))
        return false;
    if (opened->laps) /* when a log grows, its laps are read again, and the track stays */
        doc->first_shown = doc->source_count;
    trk_track *track = opened->laps ? comparison_make_track(opened->laps, error)
                                    : join_tracks(desc, opened, error);
    return track && mesh_document(desc, doc, track, error);
}

bool open_files(const opening_desc *desc, opened_files *opened, trk_error *error) {
    *opened = (opened_files){.lines = calloc(desc->file_count + 1, sizeof *opened->lines),
                             .logs = calloc(desc->file_count + 1, sizeof *opened->logs)};
    bool done = (opened->lines && opened->logs) || fail_memory(error);
    for (size_t i = 0; done && i < desc->file_count; i++)
        done = read_file(desc, &desc->files[i], opened, error);
    if (!done || (desc->track_count > 0 && !make_document(desc, opened, error))) {
        opened_files_close(opened);
        return false;
    }
    for (size_t i = 0; i < opened->line_count; i++)
        tell_notices(desc, opened->laps ? opened->laps->logs[i] : opened->logs[i], true);
    return true;
}

void opened_files_close(opened_files *opened) {
    document_close(&opened->doc);
    comparison_destroy(opened->laps);
    for (size_t i = 0; i < opened->line_count; i++) {
        watched_file_close(&opened->lines[i].from);
        trk_track_destroy(opened->logs[i]);
    }
    free(opened->lines);
    free(opened->logs);
    *opened = (opened_files){0};
}

bool document_adopt(document *doc, trk_track *track, const char *file, const trk_mesh_desc *meshing,
                    trk_error *error) {
    document made = {.first_shown = file != NULL};
    if (!editor_open(&made.editor, track, meshing, error) ||
        (file && !document_add_source(&made, file, error))) {
        document_close(&made);
        return false;
    }
    document_close(doc);
    *doc = made;
    return true;
}

void document_take_reloaded(document *doc, document *read_again) {
    editor_close(&doc->editor);
    doc->editor = read_again->editor;
    read_again->editor = (editor){0};
    doc->drops_user_keys = read_again->drops_user_keys;
    doc->accepted_loss = (trk_error){0};
    for (size_t i = 0; i < read_again->source_count && doc->first_shown + i < doc->source_count;
         i++)
        doc->sources[doc->first_shown + i].held = read_again->sources[i].held;
}
