/* One hash, of words, texts and positions. Start from 0, and mix in each value in turn. */
#ifndef GEOM_HASH_H
#define GEOM_HASH_H

#include <string.h>
#include <trackmesh/base.h>

#include "base/random.h"

static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
    hash ^= word;
    return random_bits(&hash);
}

static inline uint64_t hash_text(uint64_t hash, const char *text) {
    for (; *text; text++)
        hash = hash_word(hash, (unsigned char)*text);
    return hash;
}

static inline uint64_t hash_double(uint64_t hash, double value) {
    uint64_t word;
    value += 0.0; /* no -0 */
    memcpy(&word, &value, sizeof word);
    return hash_word(hash, word);
}

static inline uint64_t hash_position(uint64_t hash, trk_vec3 position) {
    return hash_double(hash_double(hash_double(hash, position.x), position.y), position.z);
}

#endif
