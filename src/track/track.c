/* Creates, describes and destroys tracks, and keeps their settings. */
#include "track/track.h"

#include "base/fail.h"
#include "platform/memory.h"
#include "track/block.h"
#include "track/geo.h"
#include "track/text.h"

static bool is_in_range(trk_vec3 point) {
    return fabs(point.x) <= TRK_MAX_COORDINATE && fabs(point.y) <= TRK_MAX_COORDINATE &&
           fabs(point.z) <= TRK_MAX_COORDINATE;
}

static bool check_picture(const trk_picture *picture, trk_error *error) {
    if (!picture->file || !*picture->file)
        return FAIL(error, TRK_ERROR_INPUT, "the picture needs a file");
    if (!is_in_range(picture->centre) || !isfinite(picture->angle))
        return FAIL(error, TRK_ERROR_INPUT, "the picture's centre or angle is out of range");
    if (!(picture->width > 0 && picture->width <= TRK_MAX_COORDINATE))
        return FAIL(error, TRK_ERROR_INPUT, "the picture's width must be above 0, and at most %g m",
                    TRK_MAX_COORDINATE);
    return (picture->opacity >= 0 && picture->opacity <= 1) ||
           FAIL(error, TRK_ERROR_INPUT, "the picture's opacity must be from 0 to 1");
}

bool tm_check_junction_radius(double radius, trk_error *error) {
    return (radius >= 0 && radius <= TRK_MAX_COORDINATE) ||
           FAIL(error, TRK_ERROR_INPUT, "the junction radius must be from 0 to %g m",
                TRK_MAX_COORDINATE);
}

bool tm_check_ground_choice(trk_ground_choice choice, trk_error *error) {
    return (unsigned)choice <= TRK_GROUND_OFF ||
           FAIL(error, TRK_ERROR_INPUT, "the ground must be auto, on or off");
}

static bool check_settings(const trk_track_settings *settings, trk_error *error) {
    if (settings->origin && !tm_geo_valid(*settings->origin))
        return FAIL(error, TRK_ERROR_INPUT, "the origin is off the globe: " GEO_RANGE_TEXT);
    if (settings->gate && !is_in_range(*settings->gate))
        return FAIL(error, TRK_ERROR_INPUT, "the gate is out of range");
    if (settings->split_count > TRK_MAX_SPLITS)
        return FAIL(error, TRK_ERROR_LIMIT, "over the limit of %d splits", TRK_MAX_SPLITS);
    for (size_t i = 0; i < settings->split_count; i++)
        if (!is_in_range(settings->splits[i]))
            return FAIL(error, TRK_ERROR_INPUT, "a split is out of range");
    if (!tm_check_junction_radius(settings->junction_radius, error) ||
        !tm_check_ground_choice(settings->ground, error))
        return false;
    return !settings->picture || check_picture(settings->picture, error);
}

typedef struct setting_texts {
    const char *picture_file, *picture_keys, *user_keys, *origin_keys;
} setting_texts;

static setting_texts copy_texts(struct block *block, const trk_track_settings *settings) {
    const trk_picture *picture = settings->picture;
    setting_texts copy;
    copy.picture_file = block_copy_text(block, picture ? picture->file : NULL);
    copy.picture_keys = block_copy_text(block, picture ? picture->user_keys : NULL);
    copy.user_keys = block_copy_text(block, settings->user_keys);
    copy.origin_keys = block_copy_text(block, settings->origin_user_keys);
    return copy;
}

bool trk_track_set_settings(trk_track *track, const trk_track_settings *settings,
                            trk_error *error) {
    if (!check_settings(settings, error))
        return false;
    struct block block = {0};
    copy_texts(&block, settings);
    if (block.size > 0 && !(block.memory = tm_allocate(&track->host.allocator, block.size, 1)))
        return fail_memory(error);
    block.size = 0;
    setting_texts texts = copy_texts(&block, settings);
    tm_release(&track->host.allocator, track->texts);
    track->texts = block.memory;
    track->picture = settings->picture ? *settings->picture : (trk_picture){0};
    track->picture.file = texts.picture_file;
    track->picture.user_keys = texts.picture_keys;
    track->user_keys = texts.user_keys;
    track->origin_keys = texts.origin_keys;
    track->placed = settings->origin != NULL;
    track->origin = settings->origin ? *settings->origin : (trk_origin){0};
    track->has_gate = settings->gate != NULL;
    track->gate = settings->gate ? *settings->gate : (trk_vec3){0};
    track->split_count = settings->split_count;
    for (size_t i = 0; i < settings->split_count; i++)
        track->splits[i] = settings->splits[i];
    track->junctions = settings->junctions;
    track->junction_radius = settings->junction_radius;
    track->ground = settings->ground;
    return true;
}

trk_track_settings trk_track_get_settings(const trk_track *track) {
    return (trk_track_settings){.origin = track->placed ? &track->origin : NULL,
                                .gate = track->has_gate ? &track->gate : NULL,
                                .picture = track->picture.file ? &track->picture : NULL,
                                .splits = track->split_count ? track->splits : NULL,
                                .split_count = track->split_count,
                                .junctions = track->junctions,
                                .junction_radius = track->junction_radius,
                                .ground = track->ground,
                                .user_keys = track->user_keys,
                                .origin_user_keys = track->origin_keys};
}

trk_track *trk_track_create_with(const trk_track_settings *settings, const trk_host *host,
                                 trk_error *error) {
    trk_host own_host;
    if (!tm_host_copy(&own_host, host, error))
        return NULL;
    trk_track *track = tm_allocate(&own_host.allocator, 1, sizeof *track);
    if (!track) {
        fail_memory(error);
        return NULL;
    }
    *track = (trk_track){.host = own_host, .first_unused_id = NO_ID};
    if (settings && !trk_track_set_settings(track, settings, error)) {
        trk_track_destroy(track);
        return NULL;
    }
    return track;
}

trk_track *trk_track_create(const trk_origin *origin, trk_error *error) {
    return trk_track_create_with(&(trk_track_settings){.origin = origin}, NULL, error);
}

bool tm_track_add_source(trk_track *track, const source_file *file, trk_error *error) {
    for (size_t i = 0; i < track->source_count; i++)
        if (is_same_inode(&track->sources[i].facts, &file->facts))
            return true;
    const trk_allocator *allocator = &track->host.allocator;
    if (!RESERVE(allocator, track->sources, track->source_capacity, track->source_count + 1))
        return fail_memory(error);
    source_file copy = *file;
    if (file->name) { /* it is bytes, and need not be UTF-8 */
        size_t size = strlen(file->name) + 1;
        if (!(copy.name = tm_allocate(allocator, size, 1)))
            return fail_memory(error);
        memcpy(copy.name, file->name, size);
    }
    track->sources[track->source_count++] = copy;
    return true;
}

trk_track *tm_track_create_like(const trk_track *track, trk_error *error) {
    trk_track_settings settings = trk_track_get_settings(track);
    trk_track *like = trk_track_create_with(&settings, &track->host, error);
    for (size_t i = 0; like && i < track->source_count; i++)
        if (!tm_track_add_source(like, &track->sources[i], error)) {
            trk_track_destroy(like);
            return NULL;
        }
    return like;
}

void trk_track_destroy(trk_track *track) {
    if (!track)
        return;
    while (track->path_count > 0)
        trk_track_remove_path(track, track->path_count - 1);
    trk_allocator allocator = track->host.allocator;
    tm_track_free_notices(track);
    tm_change_log_free(&track->changes, &allocator);
    tm_release(&allocator, track->paths);
    tm_release(&allocator, track->id_uses);
    tm_release(&allocator, track->texts);
    for (size_t i = 0; i < track->source_count; i++)
        tm_release(&allocator, track->sources[i].name);
    tm_release(&allocator, track->sources);
    tm_release(&allocator, track);
}

trk_track_info trk_track_describe(const trk_track *track) {
    return (trk_track_info){.path_count = track->path_count,
                            .origin = track->placed ? &track->origin : NULL,
                            .notices = (const char *const *)track->notices.texts,
                            .notice_count = track->notices.count,
                            .guessed_width = track->guessed_width,
                            .notice_kinds = track->notices.kinds,
                            .host = &track->host};
}
