/* Cutting rows of props. */
#include "viewer/edit/prop_rows.h"

#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"

void prop_rows_free(prop_rows *list) {
    free(list->rows);
    *list = (prop_rows){0};
}

static bool runs_whole_length(const trk_prop_row *row) {
    return row->spacing > 0 && row->from == 0 && row->to == 0;
}

static bool has_twin(const prop_rows *list, const trk_prop_row *row) {
    for (const trk_prop_row *had = list->rows; had && had < list->rows + list->count; had++)
        if (runs_whole_length(had) && strcmp(had->name, row->name) == 0 &&
            had->anchor == row->anchor && had->across == row->across)
            return true;
    return false;
}

/* Cuts the row as it lies `laps` lengths further on. Returns false if no prop is left. */
static bool cut(trk_prop_row *row, const path_piece *piece, int laps) {
    double from = row->from < 0 ? row->from + piece->length : row->from;
    double to = row->spacing == 0 ? from : row->to <= 0 ? row->to + piece->length : row->to;
    to += piece->closed && to < from ? piece->length : 0;
    from += laps * piece->length;
    to = lesser(to + laps * piece->length, piece->to);
    if (from < piece->from && row->spacing > 0)
        from += ceil((piece->from - from) / row->spacing) * row->spacing;
    row->from = from - piece->from + piece->new_start;
    row->to = to - piece->from + piece->new_start;
    row->spacing = from < to ? row->spacing : 0;
    return from >= piece->from && from <= to;
}

bool prop_rows_add(prop_rows *list, const path_piece *piece, trk_error *error) {
    enum { MAX_CUTS = 3 };
    for (size_t i = 0; i < piece->details.prop_count; i++) {
        const trk_prop_row *row = &piece->details.props[i];
        if (!ARRAY_RESERVE(list->rows, list->capacity, list->count + MAX_CUTS))
            return fail_memory(error);
        if (runs_whole_length(row)) {
            list->rows[list->count] = *row;
            list->count += !has_twin(list, row);
            continue;
        }
        for (int laps = -piece->closed; laps <= piece->closed; laps++) {
            list->rows[list->count] = *row;
            list->count += cut(&list->rows[list->count], piece, laps);
        }
    }
    return true;
}
