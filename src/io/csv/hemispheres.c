#include "io/csv/hemispheres.h"

enum { MAX_TEXT = 64, PACKED_LATITUDE_DIGITS = 4 };

/* 1, -1, or 0 for any other character. */
static int sign_of(char letter, name_role role) {
    const char *letters = role == ROLE_LATITUDE ? "NS" : "EW";
    return (letter == letters[0]) - (letter == letters[1]);
}

bool tm_read_marked_degrees(const char *text, name_role role, number_style *style, double *value) {
    if ((role != ROLE_LATITUDE && role != ROLE_LONGITUDE) || !*text || strlen(text) >= MAX_TEXT)
        return false;
    int sign = sign_of(*text, role);
    text += sign ? 1 + strspn(text + 1, " ") : 0;
    size_t length = strlen(text);
    if (!sign && (sign = sign_of(text[length - 1], role)))
        length--;
    while (length > 0 && text[length - 1] == ' ')
        length--;
    char number[MAX_TEXT] = "";
    memcpy(number, text, length);
    if (ends_with(number, "°"))
        number[length - strlen("°")] = '\0';
    if (tm_csv_number(number, style, value) != NUMBER_READ)
        return false;
    *value = sign < 0 ? -fabs(*value) : *value;
    return true;
}

static size_t field_of(const csv_columns *table, name_role role) {
    return table->columns[table->with_role[role]].field;
}

static int sign_after(const csv_columns *table, const csv_fields *fields, name_role role) {
    const char *text = field_at(fields, field_of(table, role) + 1);
    return *text && !text[1] ? sign_of(*text, role) : 0;
}

void tm_apply_hemisphere_columns(const csv_columns *table, const csv_fields *fields,
                                 double *parts) {
    if (table->position != POSITION_GEO || !sign_after(table, fields, ROLE_LATITUDE) ||
        !sign_after(table, fields, ROLE_LONGITUDE))
        return;
    bool packed = table->columns[table->with_role[ROLE_LATITUDE]].scale == 1 &&
                  strspn(field_at(fields, field_of(table, ROLE_LATITUDE)), "0123456789") ==
                      PACKED_LATITUDE_DIGITS;
    for (name_role role = ROLE_LATITUDE; role <= ROLE_LONGITUDE; role++) {
        double degrees =
            packed ? or_else(tm_packed_degrees(parts[role]), parts[role]) : parts[role];
        parts[role] = sign_after(table, fields, role) < 0 ? -fabs(degrees) : degrees;
    }
}
