/* Opening the tracks that a command names. */
#include "cli/input.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/array.h"
#include "base/fail.h"
#include "cli/report.h"
#include "platform/file.h"

const char *input_name(const char *file) {
    return strcmp(file, "-") == 0 ? "standard input" : file;
}

bool input_parse_options(const arguments *args, shape_options *shape, trk_error *error) {
    if (!shape_parse(args, shape, error))
        return false;
    const char *folder = shape->read.textures_from = option_text(args, "textures-from");
    return !folder || kind_of_file(folder) == KIND_FOLDER ||
           FAIL(error, TRK_ERROR_INPUT, "--textures-from %s: there is no such folder", folder);
}

const char *input_profile_file(const arguments *args) {
    const char *profile = option_text(args, "profile"), *name;
    for (int kind = 0; profile && (name = trk_profile_name((trk_profile_kind)kind)); kind++)
        if (kind != TRK_PROFILE_CUSTOM && strcasecmp(name, profile) == 0)
            return NULL;
    return profile;
}

static bool is_input(const file_facts *output, const char *file) {
    file_facts facts = strcmp(file, "-") == 0 ? tm_stream_facts(stdin) : tm_file_facts(file);
    return is_same_inode(output, &facts);
}

static bool reads_file(const arguments *args, size_t first_operand, const char *output) {
    file_facts facts = strcmp(output, "-") == 0 ? tm_stream_facts(stdout) : tm_file_facts(output);
    const char *file = input_profile_file(args);
    bool found = file && is_input(&facts, file);
    for (size_t i = first_operand; i < args->operand_count; i++)
        found = found || is_input(&facts, args->operands[i]);
    for (size_t place = 0; (file = option_next(args, "line", &place));)
        found = found || is_input(&facts, file);
    file = option_text(args, "track");
    return found || (file && is_input(&facts, file));
}

bool input_check_outputs(const arguments *args, size_t first_operand, trk_error *error) {
    static const char *const outputs[] = {"output", "report"};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        const char *output = option_text(args, outputs[i]);
        if (output && reads_file(args, first_operand, output))
            return FAIL(error, TRK_ERROR_INPUT,
                        "%s is an input, and is never overwritten; choose another name",
                        strcmp(output, "-") == 0 ? "standard output" : output);
    }
    return true;
}

static trk_track *read_file(const char *file, trk_read_desc desc, trk_error *error) {
    progress_meter meter;
    desc.progress = progress_start(&meter, "reading");
    trk_track *track = trk_track_read(file, &desc, error);
    progress_finish(&meter);
    return track;
}

/* A line has no width and is never a loop, so guesses about those are left out. */
static trk_track *tell_notices(const char *file, trk_track *track, bool is_line) {
    trk_track_info info = track ? trk_track_describe(track) : (trk_track_info){0};
    for (size_t i = 0; i < info.notice_count; i++)
        if (!is_line || (info.notice_kinds[i] != TRK_NOTICE_GUESSED_WIDTH &&
                         info.notice_kinds[i] != TRK_NOTICE_GUESSED_CLOSURE))
            report_notice("%s: %s", input_name(file), in_command_words(info.notices[i]).text);
    return track;
}

trk_track *input_read_track(const char *file, const shape_options *shape, const trk_origin *origin,
                            trk_error *error) {
    trk_read_desc desc = shape->read;
    desc.origin = origin;
    trk_track *track = read_file(file, desc, error);
    trk_error cause;
    if (track && !shape_apply(track, shape, &cause)) {
        set_error(error, cause.status, "%s: %s", input_name(file), cause.message);
        trk_track_destroy(track);
        return NULL;
    }
    return tell_notices(file, track, false);
}

trk_track *input_read_points(const char *file, const char *columns, const trk_origin *origin,
                             trk_error *error) {
    trk_read_desc desc = {.columns = columns, .origin = origin, .is_line = true};
    return tell_notices(file, read_file(file, desc, error), true);
}

trk_meshed *input_mesh(const char *file, trk_track *track, const shape_options *shape,
                       trk_error *error) {
    progress_meter meter;
    trk_meshed_desc desc = {.mesh = shape->mesh, .progress = progress_start(&meter, "meshing")};
    trk_error cause;
    trk_meshed *meshed = trk_meshed_create(track, &desc, &cause);
    progress_finish(&meter);
    if (!meshed)
        set_error(error, cause.status, "%s: %s", input_name(file), cause.message);
    return meshed;
}

bool input_open(const arguments *args, const char *file, opened_track *opened, trk_error *error) {
    shape_options shape;
    *opened = (opened_track){0};
    if (input_parse_options(args, &shape, error) && option_needs(args, "gate", "lap", error))
        opened->track = input_read_track(file, &shape, NULL, error);
    if (opened->track)
        opened->meshed = input_mesh(file, opened->track, &shape, error);
    shape_free(&shape);
    if (!opened->meshed)
        input_close(opened);
    return opened->meshed != NULL;
}

void input_close(opened_track *opened) {
    trk_meshed_destroy(opened->meshed);
    trk_track_destroy(opened->track);
    *opened = (opened_track){0};
}
