#include "core/profile/materials.h"

#include <string.h>

static const trk_material built_in[TRK_BUILT_IN_MATERIALS] = {
    [TRK_MATERIAL_ASPHALT] = {"asphalt", .colour = {0.24, 0.25, 0.28}, TRK_PATTERN_ROAD},
    [TRK_MATERIAL_KERB] = {"kerb", .colour = {0.13, 0.42, 0.82}, TRK_PATTERN_STRIPES},
    [TRK_MATERIAL_CONCRETE] = {"concrete", .colour = {0.74, 0.72, 0.68}},
    [TRK_MATERIAL_STEEL] = {"steel", .colour = {0.2, 0.42, 0.72}, TRK_PATTERN_JOINTS, true},
};

static size_t built_in_number(const char *name) {
    size_t number = 0;
    while (number < TRK_BUILT_IN_MATERIALS && strcmp(built_in[number].name, name) != 0)
        number++;
    return number;
}

const trk_material *trk_profile_material(const trk_profile *profile, size_t number) {
    size_t next = TRK_BUILT_IN_MATERIALS;
    for (size_t i = 0; i < profile->material_count; i++) {
        size_t replaced = built_in_number(profile->materials[i].name);
        if (number == (replaced < TRK_BUILT_IN_MATERIALS ? replaced : next++))
            return &profile->materials[i];
    }
    return number < TRK_BUILT_IN_MATERIALS ? &built_in[number] : NULL;
}

size_t tm_material_number(const trk_profile *profile, const char *name) {
    const trk_material *material;
    for (size_t number = 0; (material = trk_profile_material(profile, number)); number++)
        if (strcmp(material->name, name) == 0)
            return number;
    return TRK_MAX_MATERIALS;
}
