/* The spacing of an uneven span, which kernel/spacing.h finds.
 *
 * A mesh does not keep spacings, as they would take more memory than all else of their spans. But
 * an update needs each one twice or more, to plan and to sweep, so that of a whole short path has a
 * cache. */
#ifndef CORE_SPAN_SPACING_H
#define CORE_SPAN_SPACING_H

#include <stdatomic.h>

#include "core/chunk/chunk.h"

enum { MAX_INTERVALS = 240 };

/* Where the sections of a span go: intervals of t, in each of which they are evenly spaced. */
struct spacing {
    alignas(CACHE_LINE) float starts[MAX_INTERVALS + MAX_LANES];
    float steps_before[MAX_INTERVALS + MAX_LANES]; /* that the error bound asks for */
    float strides[MAX_INTERVALS + MAX_LANES];      /* in t, of such a step */
    uint32_t count;
    float steps; /* in all */
};

enum { MAX_CACHED_SPANS = 512 };

/* Threads may add to it at once, and read it when all have done. It takes spacings until it is
 * full, each as its count and steps, and then its three arrays. */
struct spacing_cache {
    _Atomic uint32_t used;
    uint32_t capacity;
    uint16_t places[MAX_CACHED_SPANS]; /* for each span, 1 + where it is, or 0 */
    uint32_t words[];
};

/* For a path of so many spans. Returns NULL if memory runs out; tm_release frees it. */
struct spacing_cache *tm_spacing_cache_create(const trk_allocator *allocator, size_t span_count);

/* These accept a cache that is NULL. */
void tm_spacing_cache_clear(struct spacing_cache *cache);
void tm_spacing_cache_add(struct spacing_cache *cache, size_t span, const struct spacing *spacing);
bool tm_spacing_cache_find(const struct spacing_cache *cache, size_t span, struct spacing *spacing);

#endif
