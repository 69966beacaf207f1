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

static const char *const view_names[] = {"orbit", "top", "side", "ride", NULL};
static const camera_mode view_modes[] = {CAMERA_ORBIT, CAMERA_TOP, CAMERA_SIDE, CAMERA_RIDE};
static const char *const quality_names[] = {"plain", "full", NULL};

typedef struct list_item {
    char text[LABEL_SIZE];
} list_item;

/* Takes the next item from a list with commas, without the spaces round it. */
static bool next_item(const char **list, list_item *item) {
    *list += strspn(*list, ", ");
    size_t length = strcspn(*list, ",");
    size_t kept = length;
    while (kept > 0 && (*list)[kept - 1] == ' ')
        kept--;
    snprintf(item->text, sizeof item->text, "%.*s", (int)kept, *list);
    *list += length;
    return length > 0;
}

static bool parse_lines(const arguments *args, picture_options *picture, trk_error *error) {
    size_t place = 0;
    for (const char *file; (file = option_next(args, "line", &place));) {
        if (picture->line_count == MAX_LINES)
            return FAIL(error, TRK_ERROR_LIMIT, "--line can be given at most %d times", MAX_LINES);
        picture->lines[picture->line_count++] = file;
    }
    picture->line_columns = option_text(args, "line-columns");
    return option_needs(args, "line-columns", "line", error);
}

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
        .has_view = option_given(args, "view"),
        .has_quality = option_given(args, "quality"),
        .laps = option_text(args, "laps"),
        .chart = option_text(args, "chart"),
        .channel = option_text(args, "channel"),
        .marked = option_given(args, "mark"),
    };
    const char *strategy = option_text(args, "strategy");
    const char *shown = option_text(args, "show");
    int view = 0;
    int quality = QUALITY_FULL;
    int colour_by = QUANTITY_NONE;
    if (!option_size(args, "size", MAX_SIDE, &picture->width, &picture->height, error) ||
        !option_choice(args, "view", view_names, &view, error) ||
        !option_choice(args, "quality", quality_names, &quality, error) ||
        !option_choice(args, "color", quantity_names, &colour_by, error) ||
        !option_pair(args, "mark", picture->mark, error) || !parse_lines(args, picture, error) ||
        (shown && !parse_shown(shown, &picture->look, error)))
        return false;
    picture->view = view_modes[view];
    picture->look.quality = (scene_quality)quality;
    picture->look.colour_by = (quantity)colour_by;
    picture->strategy = strategy ? gpu_strategy_find(strategy, error) : NULL;
    return !strategy || picture->strategy;
}

/* ---- Laps ------------------------------------------------------------------------------------ */

bool picture_wants_no_laps(const picture_options *picture) {
    return picture->laps && strcasecmp(picture->laps, "none") == 0;
}

bool picture_may_show_laps(const picture_options *picture, const shape_options *shape) {
    const scene_look *look = &picture->look;
    bool is_shaped = shape_changes_form(&shape->reshape) || shape->read.closure != TRK_CLOSURE_AUTO;
    bool is_inspected =
        picture->marked || look->colour_by || look->wireframe || look->normals || look->sections;
    return !picture->line_count && !picture_wants_no_laps(picture) && !is_shaped &&
           (picture->laps || !is_inspected);
}

typedef struct entry_list {
    size_t entries[MAX_CHOSEN];
    size_t count;
} entry_list;

static bool add_entries(entry_list *chosen, size_t first, size_t end, trk_error *error) {
    for (size_t entry = first; entry < end; entry++) {
        size_t i = 0;
        while (i < chosen->count && chosen->entries[i] != entry)
            i++;
        if (i == MAX_CHOSEN)
            return FAIL(error, TRK_ERROR_LIMIT,
                        "at most %d laps or lines can be shown at once; choose some with --laps",
                        MAX_CHOSEN);
        chosen->entries[i] = entry;
        chosen->count += i == chosen->count;
    }
    return true;
}

static bool parse_laps(const char *list, const trk_laps_info *timing, entry_list *chosen,
                       trk_error *error) {
    if (!timing->lap_count)
        return FAIL(error, TRK_ERROR_INPUT, "--laps chooses among whole laps, and there is none");
    for (list_item item; next_item(&list, &item);) {
        size_t number = 0;
        bool is_all = strcasecmp(item.text, "all") == 0;
        if (!is_all && (!shape_scan_lap(item.text, '\0', &number) ||
                        (number != TRK_BEST_LAP && number > timing->lap_count)))
            return FAIL(error, TRK_ERROR_INPUT,
                        "--laps takes best, all, or numbers from 1 to %zu, not '%s'",
                        timing->lap_count, item.text);
        size_t first = is_all ? 0 : number == TRK_BEST_LAP ? timing->best : number - 1;
        if (!add_entries(chosen, first, is_all ? timing->lap_count : first + 1, error))
            return false;
    }
    return chosen->count > 0 || FAIL(error, TRK_ERROR_INPUT, "--laps needs a lap, such as best");
}

static bool fail_channel(const char *file, const lap *line, const char *name, trk_error *error) {
    char names[TRK_MESSAGE_SIZE * 3 / 4] = "";
    for (size_t i = 0; i < line->channel_count; i++) {
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "", line->channels[i].name);
    }
    return FAIL(error, TRK_ERROR_INPUT, "%s: there is no channel '%s'; it has %s", file, name,
                names);
}

static bool has_channel(const comparison *laps, const char *name) {
    for (size_t i = 0; laps && i < laps->chosen_count; i++)
        if (lap_find_channel(laps->chosen[i].line, name))
            return true;
    return false;
}

static bool check_channel(const comparison *laps, const char *name, trk_error *error) {
    const char *file = laps->files[laps->entries[laps->chosen->entry].log];
    return has_channel(laps, name) || fail_channel(file, laps->chosen->line, name, error);
}

bool picture_choose_laps(const picture_options *picture, comparison *laps, const trk_meshed *track,
                         trk_error *error) {
    entry_list chosen = {0};
    bool listed = true;
    if (picture_wants_no_laps(picture) || (!picture->laps && laps->log_count > MAX_CHOSEN))
        listed = add_entries(&chosen, laps->timing.lap_count, laps->entry_count, error);
    else if (picture->laps)
        listed = parse_laps(picture->laps, &laps->timing, &chosen, error);
    else
        chosen.count = comparison_suggest(laps, chosen.entries);
    if (!listed || !comparison_choose(laps, chosen.entries, chosen.count, track, error))
        return false;
    snprintf(laps->look.channel, sizeof laps->look.channel, "%s",
             picture->channel ? picture->channel : "");
    return !picture->channel || check_channel(laps, picture->channel, error);
}

/* A log's own channel goes before a quantity of the same name, such as its height. */
static bool add_row(chart *graph, const comparison *laps, const char *name, trk_error *error) {
    quantity kind = QUANTITY_COUNT - 1;
    while (kind && strcasecmp(name, quantity_names[kind]) != 0)
        kind--;
    if (graph->row_count == MAX_CHART_ROWS)
        return FAIL(error, TRK_ERROR_LIMIT, "--chart takes at most %d rows", MAX_CHART_ROWS);
    if (strcasecmp(name, "delta") == 0)
        return laps && laps->gains.rival
                   ? chart_add_delta(graph) != NULL
                   : FAIL(error, TRK_ERROR_INPUT, "--chart delta needs two timed laps to compare");
    if (kind && !has_channel(laps, name))
        return chart_add_quantity(graph, kind);
    if (!laps)
        return FAIL(error, TRK_ERROR_INPUT,
                    "without a line, --chart takes curvature, height, bank or width, not '%s'",
                    name);
    return check_channel(laps, name, error) && chart_add_channel(graph, name);
}

bool picture_choose_rows(const picture_options *picture, const comparison *laps, chart *graph,
                         trk_error *error) {
    if (laps)
        chart_suggest_rows(graph, laps);
    if (!picture->chart)
        return true;
    chart_free(graph);
    const char *list = strcasecmp(picture->chart, "none") == 0 ? "" : picture->chart;
    for (list_item item; next_item(&list, &item);)
        if (!add_row(graph, laps, item.text, error))
            return false;
    return true;
}
