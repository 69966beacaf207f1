/* A hash table with open addressing, over the drafts' own names. */
#include "io/read/name_index.h"

#include "base/fail.h"
#include "geom/hash.h"

/* The slot that holds the name, or the empty one where it belongs. */
static uint32_t *find_slot(const reading *from, const name_index *index, const char *name) {
    size_t at = hash_text(0, name) % index->slot_count;
    while (index->slots[at] && strcmp(from->drafts[index->slots[at] - 1].name, name) != 0)
        at = (at + 1) % index->slot_count;
    return &index->slots[at];
}

static bool grow(const reading *from, name_index *index) {
    tm_release(from->allocator, index->slots);
    index->slot_count = 4 * from->draft_count + 7;
    index->slots = tm_allocate_zeroed(from->allocator, index->slot_count, sizeof *index->slots);
    for (size_t i = 0; index->slots && i < from->draft_count; i++)
        if (from->drafts[i].name)
            *find_slot(from, index, from->drafts[i].name) = (uint32_t)i + 1;
    return index->slots || fail_memory(from->error);
}

draft *tm_draft_named(reading *from, name_index *index, const char *name) {
    if (index->slot_count <= 2 * from->draft_count && !grow(from, index))
        return NULL;
    uint32_t *slot = find_slot(from, index, name);
    if (*slot)
        return &from->drafts[*slot - 1];
    draft *path = tm_draft_start(from, name);
    if (!path)
        return NULL;
    /* A name that is not UTF-8 has just been mended, and may be known in that form. */
    slot = find_slot(from, index, path->name);
    if (*slot)
        tm_draft_free(from, &from->drafts[--from->draft_count]);
    else
        *slot = (uint32_t)from->draft_count;
    return &from->drafts[*slot - 1];
}
