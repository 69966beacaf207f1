/* See spacing.h. */
#include "core/span/spacing.h"

#include <string.h>

enum { HEAD_WORDS = 2, WORDS_A_SPAN = 160, MOST_WORDS = 15000 };

struct spacing_cache *tm_spacing_cache_create(const trk_allocator *allocator, size_t span_count) {
    assert(span_count <= MAX_CACHED_SPANS);
    size_t capacity =
        span_count * WORDS_A_SPAN < MOST_WORDS ? span_count * WORDS_A_SPAN : MOST_WORDS;
    struct spacing_cache *cache =
        tm_allocate(allocator, 1, sizeof *cache + capacity * sizeof *cache->words);
    if (cache)
        cache->capacity = (uint32_t)capacity;
    return cache;
}

void tm_spacing_cache_clear(struct spacing_cache *cache) {
    if (!cache)
        return;
    atomic_init(&cache->used, 0);
    memset(cache->places, 0, sizeof cache->places);
}

/* Arrays are copied a line of the cache at a time. */
static uint32_t array_words(uint32_t count) {
    return (count + MAX_LANES - 1) / MAX_LANES * MAX_LANES;
}

static void copy_array(void *to, const void *from, uint32_t words) {
    for (size_t byte = 0; byte < words * sizeof(float); byte += MAX_LANES * sizeof(float))
        memcpy((char *)to + byte, (const char *)from + byte, MAX_LANES * sizeof(float));
}

void tm_spacing_cache_add(struct spacing_cache *cache, size_t span, const struct spacing *spacing) {
    uint32_t words = array_words(spacing->count), size = HEAD_WORDS + 3 * words;
    if (!cache || atomic_load_explicit(&cache->used, memory_order_relaxed) > cache->capacity)
        return;
    uint32_t first = atomic_fetch_add_explicit(&cache->used, size, memory_order_relaxed);
    if (first + size > cache->capacity)
        return;
    uint32_t *to = cache->words + first;
    to[0] = spacing->count;
    memcpy(&to[1], &spacing->steps, sizeof *to);
    copy_array(to + HEAD_WORDS, spacing->starts, words);
    copy_array(to + HEAD_WORDS + words, spacing->steps_before, words);
    copy_array(to + HEAD_WORDS + 2 * words, spacing->strides, words);
    cache->places[span] = (uint16_t)(first + 1);
}

bool tm_spacing_cache_find(const struct spacing_cache *cache, size_t span,
                           struct spacing *spacing) {
    if (!cache || !cache->places[span])
        return false;
    const uint32_t *from = cache->words + cache->places[span] - 1;
    uint32_t words = array_words(spacing->count = from[0]);
    memcpy(&spacing->steps, &from[1], sizeof *from);
    copy_array(spacing->starts, from + HEAD_WORDS, words);
    copy_array(spacing->steps_before, from + HEAD_WORDS + words, words);
    copy_array(spacing->strides, from + HEAD_WORDS + 2 * words, words);
    return true;
}
