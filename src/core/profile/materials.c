#include "core/profile/materials.h"

#include <string.h>

static const trk_material built_in[TRK_BUILT_IN_MATERIALS] = {
    [TRK_MATERIAL_ASPHALT] = {"asphalt", .colour = {0.24, 0.25, 0.28}, TRK_PATTERN_ROAD},
    [TRK_MATERIAL_KERB] = {"kerb", .colour = {0.13, 0.42, 0.82}, TRK_PATTERN_STRIPES},
    [TRK_MATERIAL_CONCRETE] = {"concrete", .colour = {0.74, 0.72, 0.68}},
    [TRK_MATERIAL_STEEL] = {"steel", .colour = {0.2, 0.42, 0.72}, TRK_PATTERN_JOINTS, true},
};

/* A circuit has these in their place, and one more. */
static const trk_material of_circuit[] = {
    [TRK_MATERIAL_ASPHALT] = {"asphalt", .colour = {0.24, 0.25, 0.28}, TRK_PATTERN_EDGES},
    [TRK_MATERIAL_KERB] = {"kerb", .colour = {0.8, 0.14, 0.12}, TRK_PATTERN_STRIPES},
    [MATERIAL_GRASS] = {"grass", .colour = {0.36, 0.47, 0.22}},
};

/* NULL past the last. */
static const trk_material *built_in_material(trk_profile_kind kind, size_t number) {
    if (kind == TRK_PROFILE_CIRCUIT && number <= MATERIAL_GRASS && of_circuit[number].name)
        return &of_circuit[number];
    return number < TRK_BUILT_IN_MATERIALS ? &built_in[number] : NULL;
}

/* If there is none of this name, their count. */
static size_t built_in_number(trk_profile_kind kind, const char *name) {
    size_t number = 0;
    const trk_material *material;
    while ((material = built_in_material(kind, number)) && strcmp(material->name, name) != 0)
        number++;
    return number;
}

const trk_material *trk_profile_material(const trk_profile *profile, size_t number) {
    size_t count = TRK_BUILT_IN_MATERIALS + (profile->kind == TRK_PROFILE_CIRCUIT), next = count;
    for (size_t i = 0; i < profile->material_count; i++) {
        size_t replaced = built_in_number(profile->kind, profile->materials[i].name);
        if (number == (replaced < count ? replaced : next++))
            return &profile->materials[i];
    }
    return built_in_material(profile->kind, number);
}

size_t tm_material_number(const trk_profile *profile, const char *name) {
    const trk_material *material;
    for (size_t number = 0; (material = trk_profile_material(profile, number)); number++)
        if (strcmp(material->name, name) == 0)
            return number;
    return TRK_MAX_MATERIALS;
}
