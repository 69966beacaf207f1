/* Reading a CSV file through the row reader. Its rows are the knots of one path, or of several that
 * a `path` or `car` column tells apart; or they are points of two boundaries, as cones are. */
#include "base/fail.h"
#include "geom/box.h"
#include "geom/plan.h"
#include "io/csv/rows.h"
#include "io/read/cone_map.h"
#include "io/read/name_index.h"

#define MAX_DEGREES_ACROSS 1.0 /* of a track that may be in degrees */
/* Of a column that may be a speed, with the steps: its correlation, and the squared cosine. */
#define IN_STEP 0.9
#define IN_PROPORTION 0.98
#define LEAST_SPEEDS 10
#define SMALL_FOR_ITS_PLACE 5.0
#define ON_ITS_SIDE 4.0 /* z spans this many times what y does, and this part of what x does */

typedef struct csv_reader {
    reading *from;
    trk_rows *rows;
    size_t current; /* the draft of the last row */
    name_index names;
    double path_number;
    size_t unnamed_rows; /* with nothing in their path column */
    box3 bounds;
    cone_map cones;
} csv_reader;

static bool add_channels(const csv_reader *reader, draft *path) {
    const csv_columns *table = &reader->rows->header.table;
    path->in_degrees = table->position == POSITION_GEO;
    path->explained = true;
    for (size_t c = 0; c < table->channels.count; c++)
        if (!tm_channels_add(&path->channels, table->channels.channels[c].name, NULL, 0) ||
            !tm_channels_set_meaning(&path->channels, c, &table->channels.meanings[c]))
            return fail_memory(reader->from->error);
    return true;
}

/* Rows with one name are one path, wherever they stand. A path's number only marks a change. */
static draft *choose_path(csv_reader *reader, const trk_row *row) {
    reading *from = reader->from;
    const csv_columns *table = &reader->rows->header.table;
    size_t column = table->with_role[ROLE_PATH];
    const char *name = row_text(reader->rows, column == NO_COLUMN ? ROLE_CAR : ROLE_PATH);
    double number = column == NO_COLUMN ? NAN : row->values[table->columns[column].channel];
    if (*name && isnan(number))
        return tm_draft_named(from, &reader->names, name);
    bool changed =
        !isnan(number) && from->draft_count > 0 &&
        (islessgreater(number, reader->path_number) || from->drafts[reader->current].name);
    reader->unnamed_rows += column != NO_COLUMN && !*name;
    reader->path_number = or_else(number, reader->path_number);
    return changed || from->draft_count == 0 ? tm_draft_start(from, NULL)
                                             : &from->drafts[reader->current];
}

static bool add_row(csv_reader *reader, const trk_row *row) {
    const csv_columns *table = &reader->rows->header.table;
    draft *path = choose_path(reader, row);
    if (!path || (path->knot_count == 0 && !add_channels(reader, path)) ||
        !tm_draft_add_to(reader->from, path, &row->knot))
        return false;
    reader->bounds = (box3){v3_min(row->knot.position, reader->bounds.min),
                            v3_max(row->knot.position, reader->bounds.max)};
    reader->current = (size_t)(path - reader->from->drafts);
    for (size_t c = 0; c < path->channels.count; c++)
        channel_values(&path->channels, c)[path->knot_count - 1] = row->values[c];
    if (table->with_role[ROLE_PATH] != NO_COLUMN) /* left empty, it is dropped later */
        channel_values(&path->channels,
                       table->columns[table->with_role[ROLE_PATH]].channel)[path->knot_count - 1] =
            NAN;
    return true;
}

/* Only the end of the file can show that its rows were two boundaries, so they are kept as both. */
static bool note_boundaries(csv_reader *reader, const trk_row *row, bool whole) {
    const trk_rows *rows = reader->rows;
    const csv_columns *table = &rows->header.table;
    if (table->position == POSITION_EDGES)
        return tm_cone_map_add_pair(reader->from, &reader->cones,
                                    tm_columns_vector(table, rows->parts, ROLE_LEFT_X),
                                    tm_columns_vector(table, rows->parts, ROLE_RIGHT_X));
    if (!whole || table->with_role[ROLE_TAG] == NO_COLUMN)
        return true;
    return tm_cone_map_add(reader->from, &reader->cones, row_text(rows, ROLE_TAG),
                           row->knot.position);
}

static bool add_rows(csv_reader *reader) {
    reading *from = reader->from;
    const trk_rows *rows = reader->rows;
    for (;;) {
        trk_row row;
        trk_row_result result = tm_rows_take(reader->rows, &row, from->error);
        if (result != TRK_ROW_READY && result != TRK_ROW_EMPTY)
            return result == TRK_ROW_NONE;
        bool whole = result == TRK_ROW_READY;
        /* Between a table's x and y, a row of separators is a spreadsheet's empty row. */
        from->rows_without_fix +=
            !whole && (!rows->is_blank || rows->header.table.position == POSITION_GEO);
        if ((whole && !add_row(reader, &row)) || !note_boundaries(reader, &row, whole))
            return FAIL_AT(from->error, "line %zu", row.line);
    }
}

static bool tell_header(const reading *from, const csv_header *header) {
    /* Under names that the user gives, one line of text is the file's own header. */
    size_t titles = header->title_count - (header->names_given && header->title_count > 0);
    if (!tm_tell_count(from, TRK_NOTICE_SKIPPED, titles, "line", "of text above the rows skipped"))
        return false;
    for (size_t i = 0; i < header->table.count; i++) {
        const csv_column *column = &header->table.columns[i];
        const char *unit = column->meaning.unit_text.text;
        if (column->role < ROLE_UP_X && *unit && !column->meaning.unit &&
            !TELL(from, TRK_NOTICE_SUSPECT,
                  "the unit \"%s\" of \"%s\" is not known, and is ignored", unit,
                  tm_excerpt(column->name).text))
            return false;
    }
    return !header->assumed_names ||
           TELL(from, TRK_NOTICE_OTHER,
                "there is no header: the columns are taken as %s; the option `columns` names them",
                header->assumed_names);
}

static bool tell_if_degrees(const reading *from, trk_vec3 min, trk_vec3 max) {
    double across = hypot(max.x - min.x, max.y - min.y);
    double x = greater(-min.x, max.x);
    double y = greater(-min.y, max.y);
    if (across > MAX_DEGREES_ACROSS || hypot(x, y) < SMALL_FOR_ITS_PLACE * across ||
        lesser(x, y) > 90 || greater(x, y) > 180 || across == 0)
        return true;
    return TELL(from, TRK_NOTICE_SUSPECT,
                "x and y are taken as metres, which makes the track %.2g m across; if they are "
                "degrees, say so with %s",
                across,
                x > 90   ? "the option `columns=lon,lat`"
                : y > 90 ? "the option `columns=lat,lon`"
                         : "the option `columns=lat,lon` or the option `columns=lon,lat`");
}

/* Plain x, y and z do not say what they are, so their extent is all that there is to go by. */
static bool tell_doubts(const reading *from, const csv_columns *table, box3 bounds) {
    trk_vec3 size = v3_sub(bounds.max, bounds.min);
    bool says_up =
        from->desc->up || (table->quirks & QUIRK_Y_UP) || table->with_role[ROLE_UP_X] != NO_COLUMN;
    if (!from->desc->columns && hypot(size.x, size.y) <= MAX_DEGREES_ACROSS)
        return tell_if_degrees(from, bounds.min, bounds.max);
    return says_up || size.z <= ON_ITS_SIDE * size.y || size.z * ON_ITS_SIDE <= size.x ||
           TELL(from, TRK_NOTICE_SUSPECT,
                "z spans %.4g m and y only %.2g m; if y is the height, say so with the option "
                "`up=y`",
                size.z, size.y);
}

/* A comment anywhere in the file may say where on the Earth x = y = 0 is. */
static bool take_origin(reading *from, trk_origin origin) {
    projection own = tm_geo_start(&origin);
    from->geographic = true;
    for (const draft *path = from->drafts; path < from->drafts + from->draft_count; path++)
        for (size_t i = 0; i < path->knot_count; i++)
            if (!tm_geo_move(&own, &from->map, &path->knots[i], from->error))
                return false;
    return true;
}

/* Whether the third of three bare columns rises and falls with the length of the steps. */
static bool looks_like_speed(const draft *path) {
    double count = 0, steps = 0, values = 0, step_squares = 0, squares = 0, products = 0,
           climbs = 0;
    for (size_t i = 1; i < path->knot_count; i++) {
        trk_vec3 from = path->knots[i - 1].position, to = path->knots[i].position;
        double step = plan_distance(from, to), value = (from.z + to.z) / 2;
        count++;
        steps += step;
        values += value;
        step_squares += step * step;
        squares += value * value;
        products += step * value;
        climbs += fabs(to.z - from.z);
    }
    double spread = (count * step_squares - steps * steps) * (count * squares - values * values);
    return count >= LEAST_SPEEDS && climbs > 0 && values > 0 &&
           products * products > IN_PROPORTION * step_squares * squares &&
           count * products - steps * values > IN_STEP * sqrt(spread) && spread > 0;
}

static bool refuse_doubts(const reading *from, const trk_rows *rows) {
    unsigned spelt = rows->spellings[ROLE_X] | rows->spellings[ROLE_Y] | rows->spellings[ROLE_Z];
    if (spelt == (SPELT_AS_HUNDREDS | SPELT_AS_THOUSANDS))
        return FAIL(from->error, TRK_ERROR_INPUT,
                    "a number such as 1.250 is ambiguous among ones such as 950: it may be 1250 or "
                    "1.25; write the numbers with no mark between thousands");
    const char *assumed = rows->header.assumed_names;
    return !assumed || !ends_with(assumed, "x,y,z") || from->draft_count != 1 ||
           !looks_like_speed(from->drafts) ||
           FAIL(
               from->error, TRK_ERROR_INPUT,
               "there is no header, and the last column may be a height or a speed; say which with "
               "the option `columns=x,y,z` or the option `columns=x,y,speed`");
}

static bool finish(csv_reader *reader) {
    reading *from = reader->from;
    const trk_rows *rows = reader->rows;
    const csv_columns *table = &rows->header.table;
    if (!rows->header.separator)
        return tm_header_fail(&rows->header, &rows->desc, from->error);
    if (!refuse_doubts(from, rows))
        return false;
    from->gate = (stated_gate){.points = {rows->gate.place},
                               .point_count = rows->gate.stated,
                               .has_time = rows->has_beacon,
                               .time = rows->beacon};
    from->time_lacks_unit = table->with_role[ROLE_TIME] != NO_COLUMN &&
                            !table->columns[table->with_role[ROLE_TIME]].meaning.unit;
    from->unread_times = rows->unread_times;
    from->first_date = rows->first_date;
    from->used_columns = true;
    from->used_up_axis = table->position != POSITION_GEO;
    if (!tell_header(from, &rows->header) ||
        !tm_tell_count(from, TRK_NOTICE_SKIPPED, rows->summary_rows, "row", "of totals skipped"))
        return false;
    bool in_degrees = table->position == POSITION_GEO;
    bool done = tm_cone_map_holds_track(&reader->cones)
                    ? tm_cone_map_replace_drafts(from, &reader->cones, in_degrees)
                    : tm_cone_map_tell_if_missed(from, &reader->cones) &&
                          tm_tell_count(from, TRK_NOTICE_OTHER, reader->unnamed_rows, "row",
                                        "without a path number joined to the path before");
    if (done && rows->origin.stated && !in_degrees)
        return take_origin(from, rows->origin.place);
    return done && (table->position != POSITION_XY || tell_doubts(from, table, reader->bounds));
}

static bool read_blocks(csv_reader *reader) {
    source *input = reader->from->input;
    trk_error *error = reader->from->error;
    for (;;) {
        if (!trk_rows_feed(reader->rows, input->bytes, input->size, error) || !add_rows(reader))
            return false;
        if (input->size == 0)
            return true;
        if (!tm_source_advance(input, error))
            return false;
    }
}

static bool read_csv(reading *from) {
    trk_rows_desc desc = {.read = *from->desc, .flags = TRK_ROWS_LOOK_AHEAD};
    csv_reader reader = {.from = from,
                         .rows = trk_rows_create(&desc, from->error),
                         .path_number = NAN,
                         .bounds = EMPTY_BOX3};
    if (reader.rows)
        reader.rows->needs_no_text = true;
    bool done = reader.rows && read_blocks(&reader) && finish(&reader);
    trk_rows_destroy(reader.rows);
    tm_release(from->allocator, reader.names.slots);
    tm_cone_map_free(from, &reader.cones);
    return done;
}

const format_reader tm_csv_reader = {.read = read_csv, .needs_utf8 = true};
