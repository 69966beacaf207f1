/* Reading a track: telling its format, and handing it to that format's reader. */
#include <stdlib.h>

#include "base/fail.h"
#include "io/formats.h"
#include "io/json/file_names.h"
#include "io/read/foreign.h"
#include "io/read/make_track.h"
#include "track/user_keys.h"

/* By its content, or else by its name; or else it is CSV. */
static const trk_format *find_format(const source *input) {
    const trk_format *format;
    for (size_t i = 0; (format = trk_format_at(TRK_FORMAT_READ, i)); i++)
        if (row_of(format)->reader->recognises && row_of(format)->reader->recognises(input))
            return format;
    format = trk_format_find(TRK_FORMAT_READ, NULL, input->name);
    return format ? format : trk_format_find(TRK_FORMAT_READ, "csv", NULL);
}

static bool check_utf8(const source *input, trk_error *error) {
    if (!memchr(input->bytes, '\0', input->size))
        return true;
    if (is_utf16_mark(input->bytes[0]))
        return FAIL(error, TRK_ERROR_INPUT, "the text is UTF-16; save it as UTF-8");
    return FAIL(error, TRK_ERROR_INPUT, "it is not UTF-8 text; trackmesh reads %s",
                trk_formats_listed(TRK_FORMAT_READ).titles);
}

static bool tell_unused_options(const reading *from, const trk_format *format) {
    if (from->desc->columns && !from->used_columns &&
        !TELL(from, TRK_NOTICE_IGNORED,
              "the option `columns` is ignored: it applies to CSV, and this is %s", format->title))
        return false;
    return from->desc->up != TRK_UP_Y || from->used_up_axis ||
           TELL(from, TRK_NOTICE_IGNORED,
                "the option `up=y` is ignored: the file says which way is up");
}

bool tm_note_source(const reading *from, const char *file, file_facts facts) {
    file_name real;
    source_file noted = {.name = file && tm_real_name(file, real.text) ? real.text : NULL,
                         .facts = facts};
    return facts.kind != KIND_REGULAR || tm_track_add_source(from->track, &noted, from->error);
}

/* The track's profiles are its own copies, so they may be changed. */
static void allow_textures(trk_track *track, const char *folder) {
    if (track->picture.is_outside)
        track->picture.is_outside = !tm_file_is_under(track->picture.file, folder);
    for (size_t i = 0; i < track->path_count; i++) {
        const trk_profile *profile = track->paths[i].profile;
        trk_material *materials = (trk_material *)profile->materials;
        for (size_t k = 0; k < profile->material_count; k++)
            if (materials[k].texture && tm_file_is_under(materials[k].texture, folder))
                materials[k].texture_is_outside = false;
    }
}

/* Only a track file has keys of the user's, and each of its drafts becomes the path of that index,
 * with the same knots. */
static bool make_track_with_keys(reading *from) {
    size_t count = from->draft_count;
    trk_path_keys **keys = tm_allocate(from->allocator, count, sizeof(trk_path_keys *));
    if (!keys)
        return fail_memory(from->error);
    for (size_t i = 0; i < count; i++) {
        keys[i] = from->drafts[i].user_keys;
        from->drafts[i].user_keys = NULL;
    }
    bool made = tm_make_track(from);
    for (size_t i = 0; i < count; i++) {
        if (made && keys[i]) {
            keys[i]->path = from->track->paths[i].path;
            from->track->paths[i].user_keys = keys[i];
        } else {
            tm_path_keys_free(keys[i], from->allocator);
        }
    }
    tm_release(from->allocator, keys);
    return made;
}

static bool read_track(reading *from) {
    FILE *stream = from->input->file;
    if (stream &&
        !tm_note_source(from, stream == stdin ? NULL : from->input->name, tm_stream_facts(stream)))
        return false;
    if (from->input->size == 0)
        return FAIL(from->error, TRK_ERROR_INPUT, "the file is empty");
    if (!RESERVE(from->allocator, from->drafts, from->draft_capacity, 1))
        return fail_memory(from->error);
    const trk_format *format = find_format(from->input);
    const format_reader *reader = row_of(format)->reader;
    /* A file of one of ours may still have another's name, so this is told only if reading fails.
     */
    trk_error foreign = {0};
    tm_name_foreign_format(from->input, &foreign);
    if ((!reader->needs_utf8 || check_utf8(from->input, from->error)) && reader->read(from) &&
        tell_unused_options(from, format) && make_track_with_keys(from))
        return true;
    if (foreign.status && from->error && from->error->status == TRK_ERROR_INPUT)
        *from->error = foreign;
    return false;
}

/* `file` is NULL for bytes in memory. */
static trk_track *read_source(const char *file, source input, const trk_read_desc *desc,
                              trk_error *error) {
    const trk_read_desc defaults = {0};
    reading from = {.input = &input, .desc = desc ? desc : &defaults, .error = error};
    if (tm_validate_read_desc(from.desc, error))
        from.track = trk_track_create_with(NULL, from.desc->host, error);
    if (!from.track) {
        tm_add_place(error, "%s", input.name);
        return NULL;
    }
    from.allocator = input.allocator = &from.track->host.allocator;
    from.map = tm_geo_start(from.desc->origin);
    input.progress = from.desc->progress;
    input.cancelled = from.desc->cancelled;

    locale_t locale = tm_locale_enter();
    bool done = tm_source_start(&input, file, error) && read_track(&from);
    tm_locale_leave(locale);
    for (size_t i = 0; i < from.draft_count; i++)
        tm_draft_free(&from, &from.drafts[i]);
    tm_release(from.allocator, from.drafts);
    tm_source_close(&input);
    if (done) {
        allow_textures(from.track, from.desc->textures_from);
        return from.track;
    }
    tm_add_place(error, "%s", input.name);
    trk_track_destroy(from.track);
    return NULL;
}

trk_track *trk_track_read(const char *file, const trk_read_desc *desc, trk_error *error) {
    return read_source(file, source_of_file(file), desc, error);
}

trk_track *trk_track_read_memory(const void *bytes, size_t size, const char *name,
                                 const trk_read_desc *desc, trk_error *error) {
    return read_source(NULL, source_of_memory(bytes, size, name), desc, error);
}
