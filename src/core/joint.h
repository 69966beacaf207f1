/* Joints: the sections where two spans meet in a corner, or in a jump of width or bank. */
#ifndef CORE_JOINT_H
#define CORE_JOINT_H

#include "core/kernel/kernel.h"

#define MITRE_LIMIT 4 /* half-widths */

/* SPAN_MITRE, SPAN_BEVEL or 0 for the start of `after`. `step` is the lattice's. */
uint8_t tm_joint_kind(const struct span *before, const struct span *after, double step);

/* Writes a joint from `section` on: a mitre over the span's own first section, or a bevel's three
 * before it. A chunk that ends at the joint gets only the first. */
void tm_joint_write(const struct sheet *sheet, struct chunk *chunk, uint32_t section,
                    const struct span *before, const struct span *after);

#endif
