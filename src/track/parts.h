/* Finding the parts of a profile by their names. */
#ifndef TRACK_PARTS_H
#define TRACK_PARTS_H

#include <trackmesh/profile.h>

/* The kerbs, but for those that have this word, given in small letters, in their names. */
uint32_t tm_kerbs_but(const trk_profile *profile, const char *word);

#endif
