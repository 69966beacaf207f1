/* The range of a channel that is worth spreading colours over.
 *
 * From its least value to its greatest, one wild reading or a minute in the pits would leave the
 * whole lap in one colour. So the channel is sampled at equal distances, where a stop counts for
 * nothing, and without what lies well off the track, such as a pit lane. The range is that of the
 * values which lie near the bulk of those samples. Clean data keeps its true least and greatest. */
#ifndef STUDY_COLOUR_RANGE_H
#define STUDY_COLOUR_RANGE_H

#include "study/lap.h"

/* Sets the `range` of each channel. */
void set_colour_ranges(lap *line, double track_width);

#endif
