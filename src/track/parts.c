/* A bend is found from the change of heading over a few widths, and not from the curvature at a
 * point. So the noise of a logged track makes no bend, and a polyline's corner makes one. */
#include <ctype.h>
#include <string.h>
#include <trackmesh/parts.h>
#include <trackmesh/query.h>

#include "base/vec3.h"

#define DEFAULT_RADIUS 20.0 /* in typical widths, as is the next */
#define REACH 1.5           /* of each of the two chords whose headings are compared */
#define LEAST_SHARE 0.4     /* of a span that must lie in a bend */

enum { MAX_SAMPLES = 32 }; /* of a span */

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

static uint32_t kerbs_of(const trk_profile *profile) {
    uint32_t kerbs = 0;
    const char *name;
    for (uint32_t i = 0; (name = trk_profile_part(profile, i)); i++)
        if (find_word(name, "kerb") || find_word(name, "curb"))
            kerbs |= 1U << i;
    return kerbs;
}

/* Seen from above, the angle between the chords before and after s. */
static double turn_at(const trk_mesh *mesh, double s, double reach) {
    trk_vec3 here = trk_mesh_place(mesh, s, 0);
    trk_vec3 in = v3_sub(here, trk_mesh_place(mesh, s - reach, 0));
    trk_vec3 out = v3_sub(trk_mesh_place(mesh, s + reach, 0), here);
    return fabs(atan2(v3_cross(in, out).z, in.x * out.x + in.y * out.y + 0.0));
}

static bool is_bend(const trk_mesh *mesh, size_t span, double reach, double radius) {
    double start = trk_mesh_sample_span(mesh, span, 0).s;
    double length = trk_mesh_sample_span(mesh, span, 1).s - start;
    if (length < 0) /* a loop's last span ends at s = 0 */
        length += trk_mesh_describe(mesh).length;
    int samples = (int)clamp(ceil(2 * length / reach), 1, MAX_SAMPLES), bent = 0;
    for (int i = 0; i < samples; i++)
        bent += turn_at(mesh, start + length * (i + 0.5) / samples, reach) > reach / radius;
    return bent >= LEAST_SHARE * samples;
}

bool trk_kerbs_on_bends(const trk_mesh *mesh, const trk_profile *profile, double radius,
                        trk_knot *knots, size_t knot_count) {
    uint32_t kerbs = kerbs_of(profile);
    trk_mesh_info info = trk_mesh_describe(mesh);
    radius = radius > 0 ? radius : DEFAULT_RADIUS * info.typical_width;
    double reach = lesser(REACH * info.typical_width, radius / 2);
    for (size_t i = 0; kerbs && info.length > 0 && i < knot_count; i++) {
        knots[i].absent_parts |= kerbs;
        if (is_bend(mesh, i, reach, radius))
            knots[i].absent_parts &= ~kerbs;
    }
    return kerbs != 0;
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
