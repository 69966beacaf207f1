/* The dialects of CSV, as one table of column names. */
#include "io/csv/columns.h"

#include "base/array.h"
#include "base/fail.h"
#include "io/read/reading.h"
#include "track/text.h"

enum { KEY_SIZE = 32, CHANNEL_NAME_SIZE = 128 };

/* What a column's presence says about the whole file. */
enum {
    Y_UP = 1,
    PLAN_WIDTHS = 2, /* widths are as seen from above, not along the banked surface */
    SIGNED_RIGHT = 4 /* the right width may be written as an offset to the left */
};

typedef struct meaning {
    const char *names; /* in lower case, without anything but letters and digits */
    double scale;
    csv_role role;
    unsigned quirks;
} meaning;

static const meaning track_meanings[] = {
    {"x xm posx positionx east easting", 1, ROLE_X, 0},
    {"y ym posy positiony north northing", 1, ROLE_Y, 0},
    {"z zm posz positionz ele elem elevation elevationm alt altm altitude altitudem height heightm",
     1, ROLE_Z, 0},
    {"lat latdeg latitude latitudedeg", 1, ROLE_LATITUDE, 0},
    {"lon londeg lng long longitude longitudedeg", 1, ROLE_LONGITUDE, 0},
    {"width widthm", 1, ROLE_WIDTH, 0},
    {"widthleft widthleftm leftwidth wtrleftm", 1, ROLE_WIDTH_LEFT, 0},
    {"widthright widthrightm rightwidth", 1, ROLE_WIDTH_RIGHT, 0},
    {"wtrrightm", 1, ROLE_WIDTH_RIGHT, SIGNED_RIGHT},
    {"bank bankdeg banking bankingdeg", RADIANS_PER_DEGREE, ROLE_BANK, 0},
    {"bankrad phirad", 1, ROLE_BANK, 0},
    {"bankingrad", 1, ROLE_BANK, PLAN_WIDTHS},
    {"leftboundx", 1, ROLE_LEFT_X, 0},
    {"leftboundy", 1, ROLE_LEFT_Y, 0},
    {"leftboundz", 1, ROLE_LEFT_Z, 0},
    {"rightboundx", 1, ROLE_RIGHT_X, 0},
    {"rightboundy", 1, ROLE_RIGHT_Y, 0},
    {"rightboundz", 1, ROLE_RIGHT_Z, 0},
    {"upx", 1, ROLE_UP_X, 0},
    {"upy", 1, ROLE_UP_Y, 0},
    {"upz", 1, ROLE_UP_Z, 0},
    {"time times t ts timestamp datetime", 1, ROLE_TIME, 0},
    {"timems tms timestampms", 0.001, ROLE_TIME, 0},
    {"frontx fronty frontz", 1, ROLE_IGNORED, Y_UP}, /* NoLimits 2 */
    {"no leftx lefty leftz", 1, ROLE_IGNORED, 0},
    {0},
};

static const meaning coordinate_meanings[] = {{"s sm", 1, ROLE_X, 0}, {"d dm", 1, ROLE_Y, 0}, {0}};

#define BIT(role) (1U << (role))

/* The ways to give a position, in order of preference. Columns of the others become channels. */
static const struct {
    unsigned required, optional;
} positions[] = {
    [POSITION_XY] = {BIT(ROLE_X) | BIT(ROLE_Y), BIT(ROLE_Z)},
    [POSITION_GEO] = {BIT(ROLE_LATITUDE) | BIT(ROLE_LONGITUDE), BIT(ROLE_Z)},
    [POSITION_EDGES] = {BIT(ROLE_LEFT_X) | BIT(ROLE_LEFT_Y) | BIT(ROLE_RIGHT_X) | BIT(ROLE_RIGHT_Y),
                        BIT(ROLE_LEFT_Z) | BIT(ROLE_RIGHT_Z)},
};

static bool is_listed(const char *list, const char *key) {
    size_t length = strlen(key);
    for (const char *at = strstr(list, key); at; at = strstr(at + 1, key))
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

static meaning find_meaning(const meaning *meanings, const char *name) {
    char key[KEY_SIZE] = "";
    size_t length = 0;
    for (const char *c = name; *c && length + 1 < sizeof key; c++) {
        char lower = (char)(*c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c);
        if (is_digit(lower) || (lower >= 'a' && lower <= 'z'))
            key[length++] = lower;
    }
    bool prefixed = (unsigned char)*name >= 0x80; /* Δx is not x */
    for (; length > 0 && !prefixed && meanings->names; meanings++)
        if (is_listed(meanings->names, key))
            return *meanings;
    bool unnamed = *name == '\0' || strcmp(name, "-") == 0;
    return (meaning){.scale = 1, .role = unnamed ? ROLE_IGNORED : ROLE_CHANNEL};
}

/* A name that an earlier channel has gets its column's number. */
static bool add_channel(csv_columns *table, csv_column *column) {
    const char *name = column->role == ROLE_TIME ? TRK_CHANNEL_TIME : column->name;
    for (size_t i = 0; name && i < table->channel_count; i++) {
        if (strcmp(table->channel_names[i], name) != 0)
            continue;
        char numbered[CHANNEL_NAME_SIZE];
        snprintf(numbered, sizeof numbered, "%s (column %td)", tm_excerpt(name).text,
                 column - table->columns + 1);
        free(column->name);
        name = column->name = tm_text_copy(numbered);
        break;
    }
    table->channel_names[table->channel_count++] = name;
    return name != NULL;
}

/* Of two columns with one role, the second is a channel. */
static bool assign_roles(csv_columns *table, unsigned present) {
    unsigned required = positions[table->position].required;
    unsigned wanted = required | positions[table->position].optional | ~(BIT(ROLE_UP_X) - 1);
    if (table->position == POSITION_GEO)
        table->quirks &= ~(unsigned)Y_UP;
    if (table->quirks & Y_UP) /* then z lies in the ground plane */
        required |= present & positions[table->position].optional;
    for (csv_column *column = table->columns; column < table->columns + table->count; column++) {
        if (column->role < ROLE_CHANNEL && !(wanted & BIT(column->role)))
            *column = (csv_column){.name = column->name, .role = ROLE_CHANNEL, .scale = 1};
        wanted &= ~BIT(column->role);
        column->required = required & BIT(column->role);
        if ((column->role == ROLE_TIME || column->role == ROLE_CHANNEL) &&
            !add_channel(table, column))
            return false;
    }
    return true;
}

bool tm_columns_name(csv_columns *table, const csv_fields *names, const trk_rows_desc *desc,
                     trk_error *error) {
    if (names->count > TRK_MAX_COLUMNS)
        return FAIL(error, TRK_ERROR_LIMIT, "over the limit of %d columns", TRK_MAX_COLUMNS);
    table->columns = calloc(names->count + 1, sizeof *table->columns);
    table->channel_names = calloc(names->count + 1, sizeof *table->channel_names);
    if (!table->columns || !table->channel_names)
        return fail_memory(error);
    unsigned present = 0;
    for (; table->count < names->count; table->count++) {
        const char *name = names->fields[table->count];
        meaning found =
            find_meaning(desc->track_coordinates ? coordinate_meanings : track_meanings, name);
        table->columns[table->count] =
            (csv_column){.name = tm_text_copy(name), .role = found.role, .scale = found.scale};
        if (!table->columns[table->count].name)
            return fail_memory(error);
        table->quirks |= found.quirks;
        present |= BIT(found.role);
    }
    if (desc->read.up)
        table->quirks = (table->quirks & ~(unsigned)Y_UP) | (desc->read.up == TRK_UP_Y ? Y_UP : 0);
    for (csv_position p = POSITION_EDGES; p > POSITION_NONE; p--)
        if ((present & positions[p].required) == positions[p].required)
            table->position = p;
    return !table->position || assign_roles(table, present) || fail_memory(error);
}

void tm_columns_free(csv_columns *table) {
    for (size_t i = 0; i < table->count; i++)
        free(table->columns[i].name);
    free(table->columns);
    free(table->channel_names);
    *table = (csv_columns){0};
}

static double or_else(double value, double fallback) {
    return isnan(value) ? fallback : value;
}

static trk_vec3 vector_at(const csv_columns *table, const double *xyz) {
    return table->quirks & Y_UP ? from_y_up((trk_vec3){xyz[0], xyz[1], or_else(xyz[2], 0)})
                                : (trk_vec3){xyz[0], xyz[1], xyz[2]};
}

static void span_edges(trk_vec3 left, trk_vec3 right, trk_knot *knot) {
    trk_vec3 across = {left.x - right.x, left.y - right.y, or_else(left.z - right.z, 0)};
    knot->position = v3_add(v3_scale(left, 0.5), v3_scale(right, 0.5));
    knot->width_left = knot->width_right = v3_length(across) / 2;
    knot->bank = atan2(across.z, hypot(across.x, across.y));
}

bool tm_columns_knot(const csv_columns *table, const double *values, projection *map,
                     trk_knot *knot, trk_error *error) {
    double right = values[ROLE_WIDTH_RIGHT];
    *knot = (trk_knot){.position = vector_at(table, &values[ROLE_X]),
                       .width_left = or_else(values[ROLE_WIDTH_LEFT], values[ROLE_WIDTH] / 2),
                       .width_right = or_else(table->quirks & SIGNED_RIGHT ? fabs(right) : right,
                                              values[ROLE_WIDTH] / 2),
                       .bank = values[ROLE_BANK]};
    if (table->quirks & PLAN_WIDTHS) {
        double foreshortening = fabs(cos(or_else(knot->bank, 0)));
        knot->width_left /= foreshortening;
        knot->width_right /= foreshortening;
    }
    if (!isnan(values[ROLE_UP_X] + values[ROLE_UP_Y] + values[ROLE_UP_Z])) {
        knot->up = vector_at(table, &values[ROLE_UP_X]);
        knot->flags = TRK_KNOT_UP;
    }
    if (table->position == POSITION_EDGES)
        span_edges(vector_at(table, &values[ROLE_LEFT_X]), vector_at(table, &values[ROLE_RIGHT_X]),
                   knot);
    if (table->position == POSITION_GEO) {
        trk_origin place = {values[ROLE_LATITUDE], values[ROLE_LONGITUDE]};
        if (!tm_geo_place(map, place, &knot->position, error))
            return false;
    }
    return tm_validate_knot(knot, error);
}
