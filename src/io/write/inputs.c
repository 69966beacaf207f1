/* Keeping an output from replacing an input: a file that a track was read from, or a picture that
 * it names. Files are compared by what the system says they are, so no other name or link helps. */

#include "base/fail.h"
#include "io/write/writing.h"
#include "track/text.h"
#include "track/track.h"
#include "track/user_keys.h"

typedef struct output_file {
    const char *name;
    file_facts facts;
} output_file;

static output_file output_of(const char *file) {
    return strcmp(file, "-") == 0 ? (output_file){"standard output", tm_stream_facts(stdout)}
                                  : (output_file){file, tm_file_facts(file)};
}

static bool is_named(const output_file *out, const char *name) {
    file_facts facts = name ? tm_file_facts(name) : (file_facts){0};
    return is_same_inode(&out->facts, &facts);
}

/* An inode's number is used again once its file is deleted, so that alone tells nothing. */
static bool is_source(const output_file *out, const source_file *input) {
    return is_named(out, input->name) || (is_same_inode(&out->facts, &input->facts) &&
                                          is_same_version(&out->facts, &input->facts));
}

static bool refuse(const output_file *out, const char *what, trk_error *error) {
    return FAIL(error, TRK_ERROR_INPUT, "%s is %s, and is never overwritten; choose another name",
                out->name, what);
}

static bool check_pictures(const trk_track *track, const output_file *out, trk_error *error) {
    if (is_named(out, track->picture.file))
        return refuse(out, "the track's picture", error);
    for (size_t i = 0; i < track->path_count; i++) {
        const trk_profile *profile = track->paths[i].profile;
        for (size_t k = 0; k < profile->material_count; k++)
            if (is_named(out, profile->materials[k].texture))
                return refuse(out, "a texture of the track", error);
    }
    return true;
}

bool trk_track_may_overwrite(const trk_track *track, const char *file, trk_error *error) {
    output_file out = output_of(file);
    for (size_t i = 0; i < track->source_count; i++)
        if (is_source(&out, &track->sources[i]))
            return refuse(&out, "an input", error);
    return out.facts.kind != KIND_REGULAR || check_pictures(track, &out, error);
}

bool trk_track_keeps_user_keys(const trk_track *track, trk_error *error) {
    const char *text;
    size_t count;
    if (!tm_track_find_lost_keys(track, &text, &count, error))
        return false;
    if (count > 1)
        return FAIL(error, TRK_ERROR_INPUT,
                    "the unknown keys %s and %zu more cannot be kept, as what held them is gone",
                    tm_excerpt(text).text, count - 1);
    return count == 0 || FAIL(error, TRK_ERROR_INPUT,
                              "the unknown keys %s cannot be kept, as what held them is gone",
                              tm_excerpt(text).text);
}

static bool check_other_inputs(const writing *to, const char *file) {
    output_file out = output_of(file);
    for (const char *const *kept = to->desc->keep; kept && *kept; kept++)
        if (is_named(&out, *kept))
            return refuse(&out, "an input", to->error);
    for (size_t i = 0; i < to->desc->line_count; i++)
        if (!trk_track_may_overwrite(to->desc->lines[i], file, to->error))
            return false;
    return true;
}

bool tm_may_export(const writing *to, const char *file) {
    return check_other_inputs(to, file) && trk_track_may_overwrite(to->track, file, to->error);
}

bool tm_may_save(const writing *to) {
    const source_file *own = to->track->sources;
    output_file out = output_of(to->file);
    if (!own || !own->is_track_file || strcmp(to->file, "-") == 0 || !is_source(&out, own))
        return tm_may_export(to, to->file);
    if (!check_other_inputs(to, to->file))
        return false;
    if (to->desc->force)
        return true;
    if (!is_same_version(&out.facts, &own->facts))
        return FAIL(to->error, TRK_ERROR_INPUT,
                    "%s has changed since it was read; read it again, or choose another name",
                    out.name);
    return trk_track_keeps_user_keys(to->track, to->error) ||
           FAIL_AT(to->error, "%s would lose data, so choose another name", out.name);
}

void tm_note_saved(trk_track *track, const char *file) {
    output_file out = output_of(file);
    if (track->sources && is_named(&out, track->sources->name))
        track->sources->facts = out.facts;
}
