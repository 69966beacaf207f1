/* Writing a track: choosing the format, and meshing the track for it. */
#include "base/array.h"
#include "base/fail.h"
#include "io/write/writing.h"
#include "track/text.h"

enum { ITEMS_PER_REPORT = 4096 };

static const struct format {
    const char *name;
    const char *extension;
    bool (*write)(const writing *to);
    bool needs_meshes;
} formats[] = {
    {"track.json", ".json", tm_write_track_json, false},
    {"csv", ".csv", tm_write_csv, true},
    {"obj", ".obj", tm_write_obj, true},
    {"glb", ".glb", tm_write_glb, true},
};

typedef struct request {
    const struct format *format;
    writing to;
} request;

bool tm_writing_continues(const writing *to, size_t path, size_t item, size_t count) {
    if (item % ITEMS_PER_REPORT != 0)
        return true;
    const trk_progress *progress = &to->desc->progress;
    if (progress->report)
        progress->report(progress->context,
                         ((double)path + (double)item / (double)count) / (double)to->path_count);
    return !ferror(to->stream);
}

static const struct format *find_format(const char *file, const char *name, trk_error *error) {
    for (const struct format *format = formats; format < formats + COUNT_OF(formats); format++)
        if (name ? strcasecmp(name, format->name) == 0 : ends_with(file, format->extension))
            return format;
    if (name)
        set_error(error, TRK_ERROR_INPUT, "the format \"%s\" is not obj, glb, csv or track.json",
                  tm_excerpt(name).text);
    else
        set_error(error, TRK_ERROR_INPUT,
                  "%s: the name must end in .obj, .glb, .csv or .track.json, or --format must be "
                  "given",
                  file);
    return NULL;
}

static bool create_meshes(writing *to) {
    to->meshes = calloc(to->path_count + 1, sizeof *to->meshes);
    if (!to->meshes)
        return fail_memory(to->error);
    size_t vertex_count = 0;
    for (size_t i = 0; i < to->path_count; i++) {
        trk_mesh_desc desc = to->desc->mesh;
        desc.profile = trk_track_details(to->track, i).profile;
        to->meshes[i] = trk_mesh_create(trk_track_path(to->track, i), &desc, to->error);
        if (!to->meshes[i])
            return false;
        vertex_count += trk_mesh_describe(to->meshes[i]).vertex_count;
        if (vertex_count > TRK_MAX_VERTICES)
            return FAIL(to->error, TRK_ERROR_LIMIT,
                        "the paths together are over the limit of %d vertices", TRK_MAX_VERTICES);
    }
    return vertex_count > 0 || FAIL(to->error, TRK_ERROR_INPUT,
                                    "there is nothing to export: no path has two distinct points");
}

static bool write_stream(FILE *stream, void *context, trk_error *error) {
    request *asked = context;
    (void)error;
    asked->to.stream = stream;
    return asked->format->write(&asked->to);
}

bool trk_track_write(trk_track *track, const char *file, const trk_write_desc *desc,
                     trk_error *error) {
    const trk_write_desc defaults = {0};
    desc = desc ? desc : &defaults;
    request asked = {.format = find_format(file, desc->format, error),
                     .to = {.track = track,
                            .path_count = trk_track_describe(track).path_count,
                            .desc = desc,
                            .error = error}};
    locale_t locale = tm_locale_enter();
    bool done = asked.format && (!asked.format->needs_meshes || create_meshes(&asked.to)) &&
                trk_write_file(file, write_stream, &asked, error);
    tm_locale_leave(locale);
    for (size_t i = 0; asked.to.meshes && i < asked.to.path_count; i++)
        trk_mesh_destroy(asked.to.meshes[i]);
    free(asked.to.meshes);
    return done;
}
