/* Writing a track: choosing the format, and meshing the track for it. */
#include "base/fail.h"
#include "io/formats.h"
#include "io/write/printer.h"
#include "track/progress.h"
#include "track/surface/meshed.h"
#include "track/text.h"

#define MIN_TILE 1e-6

typedef struct write_request {
    const format_row *format;
    writing to;
} write_request;

bool tm_writing_reports(const writing *to, double paths_done) {
    double share = paths_done / (double)to->path_count;
    if (to->cancelled && !*to->cancelled)
        *to->cancelled =
            !tm_progress_continues(&to->desc->progress, to->desc->cancelled, share, NULL);
    return !writing_has_stopped(to);
}

static const format_row *find_format(const char *file, const char *name, trk_error *error) {
    const trk_format *format = trk_format_find(TRK_FORMAT_WRITTEN, name, file);
    if (!format && name)
        set_error(error, TRK_ERROR_INPUT, "the format \"%s\" is not %s", tm_excerpt(name).text,
                  trk_formats_listed(TRK_FORMAT_WRITTEN).names);
    else if (!format)
        set_error(error, TRK_ERROR_INPUT,
                  "%s: the name must end in %s, or the option `format` must be given", file,
                  trk_formats_listed(TRK_FORMAT_WRITTEN).endings);
    return row_of(format);
}

static bool check_desc(const trk_write_desc *desc, trk_error *error) {
    if (!(desc->tile == 0 || (desc->tile >= MIN_TILE && desc->tile <= TRK_MAX_COORDINATE)))
        return FAIL(error, TRK_ERROR_INPUT, "a tile must be from %g to %g m long", MIN_TILE,
                    TRK_MAX_COORDINATE);
    return desc->lines || desc->line_count == 0 ||
           FAIL(error, TRK_ERROR_INPUT, "the options count lines, but have none");
}

static trk_meshed *mesh_track(trk_track *track, const trk_write_desc *desc, trk_error *error) {
    trk_meshed_desc options = {.mesh = desc->mesh,
                               .progress.context = desc->progress.context,
                               .cancelled = desc->cancelled};
    trk_meshed *meshed = trk_meshed_create(track, &options, error);
    if (!meshed || trk_meshed_describe(meshed).vertex_count > 0)
        return meshed;
    trk_meshed_destroy(meshed);
    set_error(error, TRK_ERROR_INPUT,
              "there is nothing to export: no path has two distinct points");
    return NULL;
}

/* Gives the writing its ground, if it needs any. Destroy both results in any case. */
static bool make_ground(write_request *asked, trk_footprint **footprint, trk_ground **ground) {
    writing *to = &asked->to;
    bool is_wanted = trk_track_get_settings(to->track).ground == TRK_GROUND_ON;
    if (asked->format->write != tm_write_heightmap &&
        !(is_wanted && asked->format->format.traits & TRK_FORMAT_TRIANGLES))
        return true;
    trk_ground_desc desc = {.progress.context = to->desc->progress.context,
                            .cancelled = to->desc->cancelled};
    to->footprint = *footprint = trk_footprint_create(to->meshed, to->error);
    to->ground = *ground =
        *footprint ? trk_ground_from_footprint(*footprint, &desc, to->error) : NULL;
    return *ground != NULL;
}

static bool may_write(const write_request *asked) {
    return asked->format->write == tm_write_track_json ? tm_may_save(&asked->to)
                                                       : tm_may_export(&asked->to, asked->to.file);
}

/* Another program may have saved the file meanwhile, so it is looked at again. */
static bool write_stream(FILE *stream, void *context, trk_error *error) {
    write_request *asked = context;
    asked->to.stream = stream;
    bool written = asked->format->write(&asked->to);
    return *asked->to.cancelled ? FAIL(error, TRK_ERROR_CANCELLED, "cancelled")
                                : written && may_write(asked);
}

bool trk_track_write(trk_track *track, const char *file, const trk_write_desc *desc,
                     trk_error *error) {
    const trk_write_desc defaults = {0};
    desc = desc ? desc : &defaults;
    const format_row *format = find_format(file, desc->format, error);
    if (!format || !check_desc(desc, error))
        return false;
    writing planned = {.track = track, .file = file, .desc = desc, .error = error};
    if (!may_write(&(write_request){format, planned}))
        return false;
    bool needs_meshes = format->write != tm_write_track_json;
    trk_meshed *meshed = needs_meshes ? mesh_track(track, desc, error) : NULL;
    if (needs_meshes && !meshed)
        return false;
    trk_track_info info = trk_track_describe(track);
    const trk_host *host = meshed && desc->mesh.host ? desc->mesh.host : info.host;
    struct pool pool;
    tm_pool_init(&pool, desc->mesh.threads, host);
    printer lines = {0};
    bool cancelled = false;
    write_request asked = {format,
                           {.track = track,
                            .path_count = info.path_count,
                            .meshed = meshed,
                            .allocator = &host->allocator,
                            .file = file,
                            .cancelled = &cancelled,
                            .desc = desc,
                            .pool = meshed ? &meshed->pool : &pool,
                            .printer = &lines,
                            .error = error}};
    locale_t locale = tm_locale_enter();
    trk_footprint *footprint = NULL;
    trk_ground *ground = NULL;
    bool done = make_ground(&asked, &footprint, &ground) &&
                trk_write_file(file, write_stream, &asked, error);
    tm_locale_leave(locale);
    tm_pool_stop(&pool);
    tm_printer_free(&lines);
    trk_ground_destroy(ground);
    trk_footprint_destroy(footprint);
    trk_meshed_destroy(meshed);
    if (done)
        tm_note_saved(track, file);
    return done;
}
