#include "track/parts.h"

#include <ctype.h>
#include <string.h>
#include <trackmesh/parts.h>

/* Where a word, in small letters, first stands in a name of any letter case; or NULL. */
static const char *find_word(const char *name, const char *word) {
    for (; *name; name++) {
        size_t i = 0;
        while (word[i] && tolower((unsigned char)name[i]) == word[i])
            i++;
        if (!word[i])
            return name;
    }
    return NULL;
}

uint32_t tm_kerbs_but(const trk_profile *profile, const char *word) {
    uint32_t kerbs = 0;
    const char *name;
    for (uint32_t i = 0; (name = trk_profile_part(profile, i)); i++)
        if ((find_word(name, "kerb") || find_word(name, "curb")) && !find_word(name, word))
            kerbs |= 1U << i;
    return kerbs;
}

static bool are_twins(const char *left, const char *right) {
    const char *in_left = find_word(left, "left"), *in_right = find_word(right, "right");
    return in_left && in_right && in_left - left == in_right - right &&
           strncmp(left, right, (size_t)(in_left - left)) == 0 &&
           strcmp(in_left + strlen("left"), in_right + strlen("right")) == 0;
}

uint32_t trk_parts_mirror(const trk_profile *profile, uint32_t parts) {
    const char *names[TRK_MAX_PROFILE_PARTS];
    uint32_t count = 0, mirrored = parts, paired = 0;
    while (parts && count < TRK_MAX_PROFILE_PARTS &&
           (names[count] = trk_profile_part(profile, count)))
        count++;
    for (uint32_t left = 0; left < count; left++)
        for (uint32_t right = 0; right < count; right++)
            if (!((1U << left | 1U << right) & paired) && are_twins(names[left], names[right])) {
                paired |= 1U << left | 1U << right;
                if ((parts >> left & 1) != (parts >> right & 1))
                    mirrored ^= 1U << left | 1U << right;
            }
    return mirrored;
}
