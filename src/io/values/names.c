/* One rule finds the meaning of a name, whichever program wrote it. Letter case and punctuation
 * are dropped, and what is left must be
 *
 *     [source] stem [source] [unit] [source]       as in "GPS Speed (km/h)" or "speed_gps_kmh"
 *
 * where a source is GPS, GNSS or OBD, the stem is in the table below, and the unit measures what
 * that stem does. Nothing else may be left over, so "GPS LatAcc" is no latitude. */
#include "io/values/names.h"

#include "base/array.h"

enum {
    KEY_SIZE = 64,
    LONGEST_UNIT = sizeof "meterspersecond" - 1,
    RANK_BY_UNIT = 9,
    RANK_BY_WORD = 10
};

typedef struct stem_row {
    const char *stems;
    name_role role;
    unit_quantity measures;
    int rank;
    unsigned quirks;
    const char *unit; /* that the stem itself states */
} stem_row;

#define LENGTH(names, part, order)                                                                 \
    { .stems = (names), .role = (part), .measures = QUANTITY_LENGTH, .rank = (order) }
#define EDGE(names, part)                                                                          \
    { (names), (part), QUANTITY_LENGTH, 3, .quirks = QUIRK_NO_CHANNEL }

static const stem_row track_stems[] = {
    LENGTH("x posx positionx east easting", ROLE_X, 0),
    LENGTH("y posy positiony north northing", ROLE_Y, 0),
    LENGTH("z posz positionz ele elevation alt altitude height", ROLE_Z, 0),
    LENGTH("xref xpos xposition xcoord carposx carcoordx worldpositionx locationx", ROLE_X, 3),
    LENGTH("yref ypos yposition ycoord carposy carcoordy worldpositiony locationy", ROLE_Y, 3),
    LENGTH("zref zpos zposition zcoord carposz carcoordz worldpositionz locationz", ROLE_Z, 3),
    {"lat latitude latitudens", ROLE_LATITUDE, QUANTITY_ANGLE, .rank = 0},
    {"lon lng long longitude longitudeew", ROLE_LONGITUDE, QUANTITY_ANGLE, .rank = 0},
    {"positionlat", ROLE_LATITUDE, QUANTITY_ANGLE, .quirks = QUIRK_FIT},
    {"positionlong", ROLE_LONGITUDE, QUANTITY_ANGLE, .quirks = QUIRK_FIT},
    LENGTH("width", ROLE_WIDTH, 0),
    LENGTH("widthleft leftwidth wtrleft", ROLE_WIDTH_LEFT, 0),
    LENGTH("widthright rightwidth", ROLE_WIDTH_RIGHT, 0),
    {"wtrright", ROLE_WIDTH_RIGHT, QUANTITY_LENGTH, .quirks = QUIRK_SIGNED_RIGHT},
    {"bank banking", ROLE_BANK, QUANTITY_ANGLE, .rank = 0},
    {"phirad", ROLE_BANK, QUANTITY_ANGLE, .unit = "rad"},
    {"bankingrad", ROLE_BANK, QUANTITY_ANGLE, .quirks = QUIRK_PLAN_WIDTHS, .unit = "rad"},
    LENGTH("leftboundx leftborderx leftboundaryx leftedgex", ROLE_LEFT_X, 0),
    LENGTH("leftboundy leftbordery leftboundaryy leftedgey", ROLE_LEFT_Y, 0),
    LENGTH("leftboundz leftborderz leftboundaryz leftedgez", ROLE_LEFT_Z, 0),
    LENGTH("rightboundx rightborderx rightboundaryx rightedgex", ROLE_RIGHT_X, 0),
    LENGTH("rightboundy rightbordery rightboundaryy rightedgey", ROLE_RIGHT_Y, 0),
    LENGTH("rightboundz rightborderz rightboundaryz rightedgez", ROLE_RIGHT_Z, 0),
    EDGE("leftx", ROLE_LEFT_X), /* in NoLimits 2, these three are a direction */
    EDGE("lefty", ROLE_LEFT_Y),
    EDGE("leftz", ROLE_LEFT_Z),
    LENGTH("rightx", ROLE_RIGHT_X, 3),
    LENGTH("righty", ROLE_RIGHT_Y, 3),
    LENGTH("rightz", ROLE_RIGHT_Z, 3),
    {"upx", .role = ROLE_UP_X},
    {"upy", .role = ROLE_UP_Y},
    {"upz", .role = ROLE_UP_Z},
    {"frontx fronty frontz", ROLE_IGNORED, .quirks = QUIRK_Y_UP}, /* NoLimits 2 */
    {"no", .role = ROLE_IGNORED},
    {"time t timestamp datetime", ROLE_TIME, QUANTITY_TIME, .rank = 0},
    {"devicetime sessiontime absolutetime systemtime elapsedtime timeelapsed elapsed seconds "
     "secondselapsed unixtime unixtimestamp epoch epochtime zeit",
     ROLE_TIME, QUANTITY_TIME, .rank = 1},
    {"millis", ROLE_TIME, QUANTITY_TIME, 1, .unit = "ms"},
    {"micros", ROLE_TIME, QUANTITY_TIME, 1, .unit = "us"},
    {"utc utctime timeutc timestamputc datetimeutc localtime", ROLE_TIME, QUANTITY_TIME, .rank = 3},
    {"interval", ROLE_TIME, QUANTITY_TIME, .quirks = QUIRK_DOUBTFUL}, /* RaceCapture's clock */
    {"date", ROLE_TIME, QUANTITY_TIME, .rank = 6},
    {"speed velocity", ROLE_SPEED, QUANTITY_SPEED, .rank = 0},
    {"groundspeed vehiclespeed carspeed corrspeed vcar spd vel sog geschwindigkeit vitesse "
     "velocidad",
     ROLE_SPEED, QUANTITY_SPEED, .rank = 3},
    {"v", ROLE_SPEED, QUANTITY_SPEED, .rank = 6},
    {"vxmps", ROLE_SPEED, QUANTITY_SPEED, 6, .unit = "m/s"},
    {"kmh kph kmph", ROLE_SPEED, QUANTITY_SPEED, 6, .unit = "km/h"},
    {"mph", ROLE_SPEED, QUANTITY_SPEED, 6, .unit = "mph"},
    {"lap lapnumber lapnum lapno lapnr lapindex lapid", .role = ROLE_LAP},
    {"laps lapcount lapcounter currentlap currentlapnum sessionlapcount", ROLE_LAP, .rank = 3},
    {"lapinvalid invalidlap currentlapinvalid mcurrentlapinvalid lapinvalidated islapinvalid "
     "lapdeleted",
     .role = ROLE_LAP_INVALID},
    {"lapvalid validlap islapvalid isvalidlap currentlapvalid", .role = ROLE_LAP_VALID},
    {"path", .role = ROLE_PATH},
    {"car carid carnumber carno", .role = ROLE_CAR},
    {"driver drivername driverid drivernumber rider vehicleid", ROLE_CAR, .rank = 3},
    {"tag conetype cone side", .role = ROLE_TAG},
    {"color colour type class", ROLE_TAG, .rank = 3},
    {0},
};

static const stem_row coordinate_stems[] = {LENGTH("s", ROLE_X, 0), LENGTH("d", ROLE_Y, 0), {0}};

static const char *const sources[] = {"gps", "gnss", "obd"};

/* Units that are seldom anything else, and so are believed at the end of any name. */
static const char unmistakable_units[] =
    "m mm cm km ft s ms deg rad e7 kmh kph kmph mph mps mps2 radps radpm hz kpa psi bar pct rpm";

/* Parts of names that are about a speed or a place, but are not the vehicle's own. */
static const char *const other_things[] = {
    "acc",   "err",    "std",   "wind",  "vert", "lateral", "limit", "target", "max",
    "min",   "avg",    "aver",  "vx",    "vy",   "vz",      "ref",   "diff",   "delta",
    "wheel", "engine", "motor", "shaft", "fan",  "turbo",   "north", "east"};

/* A name's letters and digits, in lower case. */
typedef struct name_key {
    char text[KEY_SIZE];
    bool starts_word[KEY_SIZE];
    size_t first, end; /* of the part that is not yet explained */
    bool has_source;
} name_key;

static name_key key_of(const char *name) {
    name_key made = {0};
    bool after_gap = true;
    for (const char *c = name; *c && made.end + 1 < KEY_SIZE; c++) {
        bool micro = starts_with(c, "µ") || starts_with(c, "μ");
        char lower = (char)(micro ? 'u' : to_lower(*c));
        if (!is_digit(lower) && !is_lower(lower)) {
            after_gap = true;
            continue;
        }
        made.starts_word[made.end] = after_gap || (lower != *c && is_lower(c[-1]));
        made.text[made.end++] = lower;
        after_gap = false;
    }
    return made;
}

static void drop_sources(name_key *name) {
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        size_t length = strlen(sources[i]);
        if (name->end - name->first <= length)
            continue;
        bool leads = memcmp(name->text + name->first, sources[i], length) == 0;
        bool trails = !leads && memcmp(name->text + name->end - length, sources[i], length) == 0;
        name->first += leads ? length : 0;
        name->end -= trails ? length : 0;
        name->has_source |= leads || trails;
    }
    name->text[name->end] = '\0';
}

/* Tries the key as a stem up to `cut`, and a unit from there. */
static bool match_at(const stem_row *rows, name_key name, size_t cut, name_meaning *found) {
    char unit_text[LONGEST_UNIT + 1];
    if (name.end - cut > LONGEST_UNIT)
        return false;
    memcpy(unit_text, name.text + cut, name.end - cut + 1);
    if (*unit_text && !name.starts_word[cut] && !tm_is_listed(unmistakable_units, unit_text))
        return false;
    name.end = cut;
    drop_sources(&name);
    for (const stem_row *row = rows; row->stems; row++) {
        if (!tm_is_listed(row->stems, name.text + name.first))
            continue;
        const char *stated = row->unit && !*unit_text ? row->unit : unit_text;
        const known_unit *unit = row->measures ? tm_unit_find(stated, row->measures) : NULL;
        if (*unit_text && !unit)
            return false;
        bool converted = unit && unit->measures == QUANTITY_LENGTH && unit->to_si != 1;
        *found = (name_meaning){.role = row->role,
                                .rank = row->rank + 2 * name.has_source + converted,
                                .quirks = row->quirks,
                                .unit = unit};
        return true;
    }
    return false;
}

/* The unit of a name that has no stem: in its last brackets, or its last word. */
static void find_channel_unit(const char *name, const name_key *words, name_meaning *found) {
    for (const char *open = strpbrk(name, "(["); open; open = strpbrk(open + 1, "([")) {
        excerpt inside = tm_excerpt(open + 1);
        inside.text[strcspn(inside.text, ")]")] = '\0';
        const known_unit *unit = tm_unit_find(inside.text, QUANTITY_ANY);
        if (unit || *open == '[' || strchr(inside.text, '/')) {
            found->unit = unit;
            found->unit_text = inside;
        }
    }
    for (size_t at = words->first + 1; at < words->end && !*found->unit_text.text; at++)
        if (words->starts_word[at] && tm_is_listed(unmistakable_units, words->text + at)) {
            found->unit = tm_unit_find(words->text + at, QUANTITY_ANY);
            return;
        }
}

static unit_quantity quantity_of(const stem_row *rows, name_role role) {
    while (rows->stems && rows->role != role)
        rows++;
    return rows->measures;
}

static void take_stated_unit(const stem_row *rows, const char *text, name_meaning *found) {
    unit_quantity wanted = quantity_of(rows, found->role);
    found->unit_text = tm_excerpt(text);
    found->unit = tm_unit_find(text, wanted);
    const known_unit *other = found->unit ? NULL : tm_unit_find(text, QUANTITY_ANY);
    if (other && other->measures == QUANTITY_OTHER) /* an "x" in g is an acceleration */
        *found = (name_meaning){.role = ROLE_CHANNEL, .unit = other};
}

/* A name that follows no rule may still hold a telling word, or have the unit of a speed. Such a
 * name gets its role only if there is no better. */
static void guess_role(const name_key *words, name_meaning *found) {
    for (size_t i = 0; i < COUNT_OF(other_things); i++)
        if (strstr(words->text, other_things[i]))
            return;
    unit_quantity measures = found->unit ? found->unit->measures : QUANTITY_ANY;
    bool may_be_angle = !measures || measures == QUANTITY_ANGLE;
    if (measures == QUANTITY_SPEED ||
        (!measures && (strstr(words->text, "speed") || strstr(words->text, "veloc"))))
        found->role = ROLE_SPEED;
    else if (may_be_angle && strstr(words->text, "latitude"))
        found->role = ROLE_LATITUDE;
    else if (may_be_angle && strstr(words->text, "longitude"))
        found->role = ROLE_LONGITUDE;
    else if (!measures && ends_with(words->text, "positionx")) /* as in ROS's pose.position.x */
        found->role = ROLE_X;
    else if (!measures && ends_with(words->text, "positiony"))
        found->role = ROLE_Y;
    else if (!measures && ends_with(words->text, "positionz"))
        found->role = ROLE_Z;
    found->rank = measures == QUANTITY_SPEED ? RANK_BY_UNIT : RANK_BY_WORD;
}

static name_meaning find_meaning(const stem_row *rows, const char *name, const char *unit) {
    if (*name == '\0' || strcmp(name, "-") == 0)
        return (name_meaning){.role = ROLE_IGNORED};
    name_meaning found = {.role = ROLE_CHANNEL};
    name_key words = key_of(name);
    drop_sources(&words);
    bool matched = false;
    bool prefixed = (unsigned char)*name >= 0x80; /* Δx is not x */
    for (size_t cut = words.end; cut > words.first && !matched && !prefixed; cut--)
        matched = match_at(rows, words, cut, &found);
    if (*unit && !found.unit)
        take_stated_unit(rows, unit, &found);
    else if (!matched)
        find_channel_unit(name, &words, &found);
    if (found.unit)
        found.unit_text = tm_excerpt(found.unit->symbol);
    /* With a separator in it, it is several names: the line is being tried with another. */
    if (found.role == ROLE_CHANNEL && rows == track_stems && !strpbrk(name, ",;|\t"))
        guess_role(&words, &found);
    return found;
}

name_meaning tm_name_meaning(const char *name, const char *unit) {
    return find_meaning(track_stems, name, unit);
}

name_meaning tm_coordinate_meaning(const char *name, const char *unit) {
    return find_meaning(coordinate_stems, name, unit);
}

bool tm_explain_channels(channel_set *set) {
    static const struct {
        name_role named;
        trk_channel_role role;
    } roles[] = {{ROLE_SPEED, TRK_ROLE_SPEED},
                 {ROLE_LAP, TRK_ROLE_LAP},
                 {ROLE_LAP_INVALID, TRK_ROLE_LAP_INVALID},
                 {ROLE_LAP_VALID, TRK_ROLE_LAP_VALID}};
    struct {
        size_t channel;
        int rank;
    } best[ROLE_COUNT];
    for (size_t role = 0; role < ROLE_COUNT; role++)
        best[role].rank = NO_RANK;
    for (size_t c = 0; c < set->count; c++) {
        trk_channel_meaning meaning = {.unit = "s", .role = TRK_ROLE_TIME};
        name_meaning found = {.role = ROLE_TIME};
        if (strcmp(set->channels[c].name, TRK_CHANNEL_TIME) != 0) {
            found = tm_name_meaning(set->channels[c].name, set->meanings[c].unit);
            meaning = (trk_channel_meaning){.unit = found.unit_text.text,
                                            .to_si = found.unit ? found.unit->to_si : 1};
        }
        if (!tm_channels_set_meaning(set, c, &meaning))
            return false;
        if (found.rank < best[found.role].rank) {
            best[found.role].channel = c;
            best[found.role].rank = found.rank;
        }
    }
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        if (best[roles[i].named].rank < NO_RANK)
            set->meanings[best[roles[i].named].channel].role = roles[i].role;
    return true;
}
