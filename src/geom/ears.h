/* Triangulating a small, flat polygon by clipping its ears. */
#ifndef GEOM_EARS_H
#define GEOM_EARS_H

#include <string.h>

#include "base/vec3.h"

static inline double ears_turn(trk_vec3 a, trk_vec3 b, trk_vec3 c, trk_vec3 normal) {
    return v3_dot(v3_cross(v3_sub(b, a), v3_sub(c, a)), normal);
}

static inline bool is_ear(const trk_vec3 *places, uint32_t count, uint32_t tip, trk_vec3 normal) {
    trk_vec3 a = places[(tip + count - 1) % count], b = places[tip], c = places[(tip + 1) % count];
    for (uint32_t i = 2; i + 1 < count; i++) {
        trk_vec3 other = places[(tip + i) % count];
        if (ears_turn(a, b, other, normal) >= 0 && ears_turn(b, c, other, normal) >= 0 &&
            ears_turn(c, a, other, normal) >= 0)
            return false;
    }
    return ears_turn(a, b, c, normal) > 0;
}

/* Writes the labels of count - 2 triangles, and uses up `places` and `labels`. The polygon runs
 * counter-clockwise about `normal`. One that crosses itself may have no ear, and is closed all the
 * same. */
static inline void clip_ears(trk_vec3 *places, uint8_t *labels, uint32_t count, trk_vec3 normal,
                             uint8_t *triangles) {
    for (; count > 2; count--) {
        uint32_t tip = 0;
        while (tip + 1 < count && !is_ear(places, count, tip, normal))
            tip++;
        for (uint32_t i = 0; i < 3; i++)
            *triangles++ = labels[(tip + count - 1 + i) % count];
        memmove(&labels[tip], &labels[tip + 1], count - tip - 1);
        memmove(&places[tip], &places[tip + 1], (count - tip - 1) * sizeof *places);
    }
}

#endif
