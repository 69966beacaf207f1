/* A profile's materials are numbered: the built-in ones first, then its own. */
#ifndef CORE_PROFILE_MATERIALS_H
#define CORE_PROFILE_MATERIALS_H

#include <trackmesh/profile.h>

enum { MATERIAL_GRASS = TRK_BUILT_IN_MATERIALS }; /* of a circuit */

/* Returns TRK_MAX_MATERIALS if there is none of this name. */
size_t tm_material_number(const trk_profile *profile, const char *name);

#endif
