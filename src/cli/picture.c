/* Reading the options that `view` and `render` share. */
#include "cli/picture.h"

#include <strings.h>

#include "base/array.h"
#include "base/fail.h"

enum {
    DEFAULT_WIDTH = 1280,
    DEFAULT_HEIGHT = 720,
    MAX_SIDE = 8192 /* drawing takes about 40 bytes a pixel */
};

static const char *const view_names[] = {[CAMERA_ORBIT] = "orbit", [CAMERA_TOP] = "top", NULL};

static bool parse_shown(const char *list, scene_look *look, trk_error *error) {
    const char *const names[] = {"wireframe", "normals", "sections"};
    bool *const flags[] = {&look->wireframe, &look->normals, &look->sections};
    const char *separators = ", ";
    for (list += strspn(list, separators); *list; list += strspn(list, separators)) {
        size_t length = strcspn(list, separators);
        size_t i = 0;
        while (i < COUNT_OF(names) &&
               (strncasecmp(list, names[i], length) != 0 || names[i][length]))
            i++;
        if (i == COUNT_OF(names))
            return FAIL(error, TRK_ERROR_INPUT,
                        "--show takes any of wireframe, normals and sections, not '%.*s'",
                        (int)length, list);
        *flags[i] = true;
        list += length;
    }
    return true;
}

bool picture_parse(const arguments *args, picture_options *picture, trk_error *error) {
    *picture = (picture_options){
        .width = DEFAULT_WIDTH,
        .height = DEFAULT_HEIGHT,
        .line = option_text(args, "line"),
        .channel = option_text(args, "channel"),
        .marked = option_given(args, "mark"),
    };
    const char *strategy = option_text(args, "strategy");
    const char *shown = option_text(args, "show");
    int view = CAMERA_ORBIT;
    int colour_by = QUANTITY_NONE;
    if (!option_size(args, "size", MAX_SIDE, &picture->width, &picture->height, error) ||
        !option_choice(args, "view", view_names, &view, error) ||
        !option_choice(args, "color", quantity_names, &colour_by, error) ||
        !option_pair(args, "mark", picture->mark, error) ||
        (shown && !parse_shown(shown, &picture->look, error)))
        return false;
    if (picture->channel && !picture->line)
        return FAIL(error, TRK_ERROR_INPUT, "--channel colours a line, so it needs --line FILE");
    picture->view = (camera_mode)view;
    picture->look.colour_by = (quantity)colour_by;
    picture->strategy = strategy ? gpu_strategy_find(strategy, error) : NULL;
    return !strategy || picture->strategy;
}

bool picture_channel(const picture_options *picture, const lap *line, size_t *channel,
                     trk_error *error) {
    if (!picture->channel) {
        *channel = line->default_channel;
        return true;
    }
    const lap_channel *found = lap_find_channel(line, picture->channel);
    if (found) {
        *channel = (size_t)(found - line->channels);
        return true;
    }
    char names[TRK_MESSAGE_SIZE / 2] = "";
    for (size_t i = 0; i < line->channel_count; i++) {
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "", line->channels[i].name);
    }
    return FAIL(error, TRK_ERROR_INPUT, "%s: there is no channel '%s'; it has %s", picture->line,
                picture->channel, names);
}
