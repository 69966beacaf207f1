/* Parts of large spans: those that may have more steps, or be longer, than one chunk can hold.
 *
 * The kernel's runs count from a span's start. A part's counts from its own first section instead,
 * and is worked out in doubles, so that floats lose the least however long the span is. */
#ifndef CORE_SWEEP_PART_H
#define CORE_SWEEP_PART_H

#include "core/sweep/settings.h"

/* A span, with its spacing if it is uneven. */
struct spaced_span {
    struct span span;
    const struct spacing *spacing; /* NULL, or `own_spacing` */
    struct spacing own_spacing;
};

/* Without `spaced`, only its ends may be asked for. */
void tm_load_spaced_span(struct spaced_span *loaded, const struct mesh_settings *settings,
                         const struct span_store *store, size_t index, bool spaced);

/* The t at which a step starts. */
double tm_step_parameter(const struct spaced_span *loaded, uint32_t step);

/* Sets the run of a part that has its sections and its first step, which starts at t. RUN_PARAMETER
 * and the first term of RUN_V are left to the caller. */
void tm_make_part(struct span_part *part, const struct spaced_span *loaded, double t,
                  const struct sections *sections);

/* How many of a span's steps are sure to stay within a chunk's extent. */
uint32_t tm_steps_per_chunk(const struct mesh_settings *settings, const struct span_store *store,
                            size_t index);

#endif
