/* The distinct positions of a welded path. Within a sound chunk, a vertex can only be where another
 * of its row is. So only its first and last rows are looked up, in a hash table that stays small.
 */
#include "geom/hash.h"
#include "track/surface/meshed.h"
#include "track/surface/weld.h"

struct known_position {
    trk_vec3 at;
    uint32_t number; /* from 1, and 0 in an empty slot */
};

static struct known_position *slot_of(const position_table *table, trk_vec3 at) {
    for (uint64_t slot = hash_position(0, at);; slot++) {
        struct known_position *own = &table->slots[slot & (table->slot_count - 1)];
        if (own->number == 0 || (own->at.x == at.x && own->at.y == at.y && own->at.z == at.z))
            return own;
    }
}

static bool make_slots(position_table *table, size_t more, const trk_allocator *allocator) {
    position_table old = *table, grown = old;
    while (grown.slot_count < 2 * (old.known + more))
        grown.slot_count = grown.slot_count ? 2 * grown.slot_count : 1;
    if (grown.slot_count == old.slot_count)
        return true;
    if (!(grown.slots = tm_allocate_zeroed(allocator, grown.slot_count, sizeof *grown.slots)))
        return false;
    for (size_t i = 0; i < old.slot_count; i++)
        if (old.slots[i].number != 0)
            *slot_of(&grown, old.slots[i].at) = old.slots[i];
    tm_release(allocator, old.slots);
    *table = grown;
    return true;
}

static void look_up(position_table *table, const welder *job, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        if (!is_new_vertex(job, i))
            continue;
        trk_vec3 at = welded_position(job, i);
        at = job->desc->single ? (trk_vec3){(float)at.x, (float)at.y, (float)at.z} : at;
        struct known_position *slot = slot_of(table, at);
        if (slot->number == 0) {
            *slot = (struct known_position){at, ++table->count};
            table->known++;
        }
        table->of_vertex[job->numbers[i]] = slot->number - 1;
    }
}

/* Columns that meet in one row, as at a hard edge, are expected to meet in the others. */
static void number_rows(position_table *table, const welder *job, size_t first, size_t end) {
    const trk_vertex *vertices = job->mesh->vertices;
    size_t columns = job->section.column_count, twins[MAX_COLUMNS];
    for (size_t column = 0; column < columns; column++)
        for (twins[column] = 0;
             !same_place(&vertices[first + twins[column]], &vertices[first + column]) &&
             twins[column] < column;)
            twins[column]++;
    for (size_t row = first; row < end; row += columns) {
        uint32_t *numbers = &table->of_vertex[job->numbers[row]];
        for (size_t i = 0; i < columns; i++)
            numbers[i] = twins[i] < i && same_place(&vertices[row + twins[i]], &vertices[row + i])
                             ? numbers[twins[i]]
                             : table->count++;
    }
}

/* Those between strips come row by row, so the two borders have the first and the last of them. */
static void number_strips(position_table *table, const welder *job, size_t first, size_t end) {
    size_t inner[2] = {first, end};
    for (int side = 0; side < 2; side++)
        for (size_t i = 0; i < job->borders[side].count; i++) {
            size_t vertex = job->borders[side].vertices[i];
            if (vertex >= first && (side ? vertex < inner[1] : vertex >= inner[0]))
                inner[side] = vertex + !side;
        }
    look_up(table, job, first, inner[0]);
    for (size_t i = inner[0]; i < inner[1]; i++)
        table->of_vertex[job->numbers[i]] = table->count++;
    look_up(table, job, inner[1], end);
}

bool tm_number_positions(position_table *table, const welder *job) {
    const trk_allocator *allocator = &job->meshed->allocator;
    size_t count = job->mesh->vertex_count, columns = job->section.column_count;
    size_t in_rows = job->chunk.section_count * columns;
    bool has_inner_rows = job->is_sound && in_rows > 2 * columns;
    size_t looked_up =
        has_inner_rows ? 2 * columns + job->borders[0].count + job->borders[1].count : count;
    if (!RESERVE(allocator, table->of_vertex, table->capacity, job->number_count) ||
        !make_slots(table, looked_up, allocator))
        return false;
    look_up(table, job, 0, has_inner_rows ? columns : count);
    if (has_inner_rows) {
        number_rows(table, job, columns, in_rows - columns);
        look_up(table, job, in_rows - columns, in_rows);
        number_strips(table, job, in_rows, count);
    }
    return true;
}

void tm_positions_free(position_table *table, const trk_allocator *allocator) {
    tm_release(allocator, table->of_vertex);
    tm_release(allocator, table->slots);
}
