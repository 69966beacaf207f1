/* Joints: the sections where two spans meet in a corner, or in a jump of width or bank.
 *
 *     ---------+          -------+               A mitre is one slanted section that both spans
 *            / |                 | \             share. Past MITRE_LIMIT, each span ends squarely,
 *     -----+   |          -------+--+            and a bevel of three quads joins them.
 *          |   |
 *
 * A twin is a section that is simply repeated. Repair may shorten the sections of a fold, and with
 * a twin between them, a long quad beside the fold keeps its own at full width. */
#ifndef CORE_SWEEP_JOINT_H
#define CORE_SWEEP_JOINT_H

#include "core/kernel/kernel.h"

/* The flags of a mitre or a bevel, or 0, for the start of `after`. `step` is the lattice's. */
uint32_t tm_joint_kind(const struct span_store *store, size_t before, size_t after, double step);

/* For two live spans that have their steps, and the mitre or bevel between them. */
bool tm_joint_needs_twin(const struct span_store *store, size_t before, size_t after);

/* Writes a mitre or a bevel from `section` on, over copies of the first section of `after`. A chunk
 * that ends at the joint wants only the first. */
void tm_joint_write(struct sections *sections, struct fold_marks *marks, uint32_t section,
                    bool only_first, const struct span_store *store, size_t before, size_t after);

/* Writes one section in double precision, for where floats will not do. */
void tm_section_write(struct sections *sections, uint32_t section, const struct span *span,
                      double t);

#endif
