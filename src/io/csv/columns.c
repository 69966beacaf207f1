/* Each column's name offers it for a role. The best offer for each role wins, and the losers are
 * channels. Of the ways to give a position, the one with the plainest names is taken. */
#include "io/csv/columns.h"

#include "base/fail.h"
#include "io/values/knot.h"
#include "track/boundaries.h"

enum { CHANNEL_NAME_SIZE = 128 };

#define BIT(role) (1U << (role))

/* In order of preference, where their names are equally plain. */
static const struct {
    unsigned required, optional;
} positions[] = {
    [POSITION_XY] = {BIT(ROLE_X) | BIT(ROLE_Y), BIT(ROLE_Z)},
    [POSITION_GEO] = {BIT(ROLE_LATITUDE) | BIT(ROLE_LONGITUDE), BIT(ROLE_Z)},
    [POSITION_EDGES] = {BIT(ROLE_LEFT_X) | BIT(ROLE_LEFT_Y) | BIT(ROLE_RIGHT_X) | BIT(ROLE_RIGHT_Y),
                        BIT(ROLE_LEFT_Z) | BIT(ROLE_RIGHT_Z)},
};

static int rank_of(const csv_columns *table, name_role role) {
    size_t column = table->with_role[role];
    return column == NO_COLUMN ? NO_RANK : table->columns[column].meaning.rank;
}

/* Beside two edges, a line with no width of its own is a racing line, and the edges are the track.
 */
static bool prefers_edges(const csv_columns *table, const trk_read_desc *desc) {
    static const name_role own[] = {ROLE_WIDTH, ROLE_WIDTH_LEFT, ROLE_WIDTH_RIGHT, ROLE_TIME};
    for (size_t i = 0; i < sizeof own / sizeof *own; i++)
        if (table->with_role[own[i]] != NO_COLUMN)
            return false;
    return !desc->is_line;
}

static csv_position choose_position(const csv_columns *table, const trk_read_desc *desc) {
    csv_position best = POSITION_NONE;
    int best_rank = NO_RANK;
    for (csv_position way = POSITION_XY; way <= POSITION_EDGES; way++) {
        int rank = 0;
        for (name_role role = 0; role < KNOT_ROLES; role++)
            if ((positions[way].required & BIT(role)) && rank_of(table, role) > rank)
                rank = rank_of(table, role);
        if (rank < best_rank ||
            (way == POSITION_EDGES && rank == 0 && prefers_edges(table, desc))) {
            best = way;
            best_rank = rank;
        }
    }
    return best;
}

static double scale_of(name_role role, const known_unit *unit) {
    if (role == ROLE_BANK && !unit)
        return RADIANS_PER_DEGREE;
    if (!unit || role > ROLE_TIME)
        return 1;
    bool degrees = role == ROLE_LATITUDE || role == ROLE_LONGITUDE;
    return degrees ? unit->to_si / RADIANS_PER_DEGREE : unit->to_si;
}

static void assign_roles(csv_columns *table, const trk_read_desc *desc) {
    trk_up_axis up = desc->up;
    table->quirks = 0;
    for (name_role role = 0; role < ROLE_COUNT; role++)
        table->with_role[role] = NO_COLUMN;
    for (size_t i = 0; i < table->count; i++) {
        const name_meaning *meaning = &table->columns[i].meaning;
        table->quirks |= meaning->quirks;
        if (meaning->rank < rank_of(table, meaning->role) && !(meaning->quirks & QUIRK_DOUBTFUL))
            table->with_role[meaning->role] = i;
    }
    table->position = choose_position(table, desc);
    if (up == TRK_UP_Y)
        table->quirks |= QUIRK_Y_UP;
    if (up == TRK_UP_Z || table->position == POSITION_GEO)
        table->quirks &= ~(unsigned)QUIRK_Y_UP;

    unsigned required = positions[table->position].required;
    unsigned optional = positions[table->position].optional;
    unsigned wanted = required | optional | ~(BIT(ROLE_UP_X) - 1);
    if (table->quirks & QUIRK_Y_UP) /* then z lies in the ground plane */
        required |= optional;
    for (size_t i = 0; i < table->count; i++) {
        csv_column *column = &table->columns[i];
        name_role role = column->meaning.role;
        if (role != ROLE_IGNORED && (table->with_role[role] != i || !(wanted & BIT(role))))
            role = column->meaning.quirks & QUIRK_NO_CHANNEL ? ROLE_IGNORED : ROLE_CHANNEL;
        column->role = role;
        column->scale = scale_of(role, column->meaning.unit);
        column->required = required & BIT(role);
    }
}

static name_meaning meaning_of(const char *name, const char *unit, const trk_rows_desc *desc) {
    return desc->track_coordinates ? tm_coordinate_meaning(name, unit)
                                   : tm_name_meaning(name, unit);
}

/* Some loggers pack more into a cell: "Speed"|"mph"|0|150|10. Cuts the name, and gives the unit. */
static excerpt unpack_unit(char *name) {
    char *bar = strstr(name, "\"|");
    if (*name != '"' || !bar)
        return (excerpt){""};
    excerpt unit = tm_excerpt(bar + strlen("\"|") + (bar[2] == '"'));
    unit.text[strcspn(unit.text, "\"|")] = '\0';
    *bar = '\0';
    memmove(name, name + 1, (size_t)(bar - name));
    return unit;
}

bool tm_columns_name(csv_columns *table, const csv_fields *names, const trk_rows_desc *desc,
                     trk_error *error) {
    if (names->count > TRK_MAX_COLUMNS)
        return FAIL(error, TRK_ERROR_LIMIT, "over the limit of %d columns", TRK_MAX_COLUMNS);
    table->columns = tm_allocate(table->allocator, names->count, sizeof *table->columns);
    if (!table->columns)
        return fail_memory(error);
    for (; table->count < names->count; table->count++) {
        char *name = tm_text_copy_with(table->allocator, names->fields[table->count]);
        if (!name)
            return fail_memory(error);
        excerpt unit = unpack_unit(name);
        const char *spelling =
            names->fields[table->count][0] == '"' ? name : names->fields[table->count];
        table->columns[table->count] = (csv_column){
            .name = name, .meaning = meaning_of(spelling, unit.text, desc), .field = table->count};
    }
    assign_roles(table, &desc->read);
    return true;
}

void tm_columns_take_units(csv_columns *table, const csv_fields *units, const trk_rows_desc *desc) {
    for (size_t i = 0; i < table->count; i++)
        if (*field_at(units, i))
            table->columns[i].meaning =
                meaning_of(table->columns[i].name, field_at(units, i), desc);
    assign_roles(table, &desc->read);
}

/* A name that is taken gets its column's number. */
static bool add_channel(csv_columns *table, const char *name, const char *unit, size_t column,
                        bool is_time) {
    channel_set *set = &table->channels;
    char numbered[CHANNEL_NAME_SIZE];
    bool kept_for_time =
        table->with_role[ROLE_TIME] != NO_COLUMN && !is_time && strcmp(name, TRK_CHANNEL_TIME) == 0;
    if (kept_for_time || tm_channels_find(set, name) < set->count) {
        snprintf(numbered, sizeof numbered, "%s (column %zu)", tm_excerpt(name).text, column + 1);
        name = numbered;
    }
    return tm_channels_add(set, name, NULL, 0) &&
           tm_channels_set_meaning(set, set->count - 1, &(trk_channel_meaning){.unit = unit});
}

/* A plain name of the time gives way to "time". Any other stays, with "time" as a last channel. */
bool tm_columns_list_channels(csv_columns *table, trk_error *error) {
    table->channels.allocator = table->allocator;
    bool plain_time = rank_of(table, ROLE_TIME) == 0 || table->count == TRK_MAX_COLUMNS;
    for (size_t i = 0; i < table->count; i++) {
        csv_column *column = &table->columns[i];
        if (column->role < KNOT_ROLES || column->role == ROLE_IGNORED)
            continue;
        bool is_time = column->role == ROLE_TIME && plain_time;
        column->channel = table->channels.count;
        if (is_time)
            table->time_channel = column->channel;
        if (!add_channel(table, is_time ? TRK_CHANNEL_TIME : column->name,
                         column->meaning.unit_text.text, i, is_time))
            return fail_memory(error);
    }
    if (table->with_role[ROLE_TIME] != NO_COLUMN && !plain_time) {
        table->time_channel = table->channels.count;
        if (!add_channel(table, TRK_CHANNEL_TIME, "", table->count, true))
            return fail_memory(error);
    }
    return tm_explain_channels(&table->channels) || fail_memory(error);
}

void tm_columns_free(csv_columns *table) {
    for (size_t i = 0; i < table->count; i++)
        tm_release(table->allocator, table->columns[i].name);
    tm_release(table->allocator, table->columns);
    tm_channels_free(&table->channels);
    *table = (csv_columns){.allocator = table->allocator};
}

trk_vec3 tm_columns_vector(const csv_columns *table, const double *parts, name_role first) {
    const double *xyz = &parts[first];
    return table->quirks & QUIRK_Y_UP ? from_y_up((trk_vec3){xyz[0], xyz[1], or_else(xyz[2], 0)})
                                      : (trk_vec3){xyz[0], xyz[1], xyz[2]};
}

void tm_columns_knot(const csv_columns *table, const double *parts, trk_knot *knot) {
    double half = parts[ROLE_WIDTH] / 2;
    double right = parts[ROLE_WIDTH_RIGHT];
    *knot = (trk_knot){.position = tm_columns_vector(table, parts, ROLE_X),
                       .width_left = or_else(parts[ROLE_WIDTH_LEFT], half),
                       .width_right =
                           or_else(table->quirks & QUIRK_SIGNED_RIGHT ? fabs(right) : right, half),
                       .bank = parts[ROLE_BANK]};
    if (table->quirks & QUIRK_PLAN_WIDTHS) {
        double foreshortening = fabs(cos(or_else(knot->bank, 0)));
        knot->width_left /= foreshortening;
        knot->width_right /= foreshortening;
    }
    if (!isnan(parts[ROLE_UP_X] + parts[ROLE_UP_Y] + parts[ROLE_UP_Z])) {
        knot->up = tm_columns_vector(table, parts, ROLE_UP_X);
        knot->flags = TRK_KNOT_UP;
    }
    if (table->position == POSITION_EDGES)
        tm_span_edges(tm_columns_vector(table, parts, ROLE_LEFT_X),
                      tm_columns_vector(table, parts, ROLE_RIGHT_X), knot);
    if (table->position == POSITION_GEO)
        knot->position = (trk_vec3){parts[ROLE_LONGITUDE], parts[ROLE_LATITUDE], parts[ROLE_Z]};
}
