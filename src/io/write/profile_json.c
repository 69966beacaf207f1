/* Writing a profile in its place in .track.json. */
#include "io/json/profile.h"
#include "io/write/json_printing.h"

static bool print_edge(const writing *to, const trk_edge *edge) {
    if (edge->u[0] != 0 || edge->u[1] != 0)
        tm_print_numbers(to->stream, ", \"u\": ", edge->u, 2);
    return (!edge->material || tm_print_text(to, ", \"material\": ", edge->material)) &&
           (!edge->part || tm_print_text(to, ", \"part\": ", edge->part));
}

static bool print_outline(const writing *to, const trk_outline *outline) {
    FILE *stream = to->stream;
    fprintf(stream, "\n        {\"closed\": %s, \"points\": [", outline->closed ? "true" : "false");
    for (size_t i = 0; i < outline->point_count; i++) {
        const trk_profile_point *point = &outline->points[i];
        fprintf(stream, "%s\n          {\"anchor\": \"%s\"", i ? "," : "",
                tm_anchor_names[point->anchor]);
        tm_print_number(stream, ", \"across\": ", point->across);
        tm_print_number(stream, ", \"up\": ", point->up);
        fputs(point->smooth ? ", \"smooth\": true" : "", stream);
        bool has_edge = outline->edges && (outline->closed || i + 1 < outline->point_count);
        if (has_edge && !print_edge(to, &outline->edges[i]))
            return false;
        fputc('}', stream);
    }
    fputs("\n        ]}", stream);
    return true;
}

static void print_colour(FILE *stream, const double colour[3]) {
    unsigned long bits = 0;
    bool is_exact = true;
    for (int i = 0; i < 3; i++) {
        bits = bits << 8 | (unsigned long)lround(255 * colour[i]);
        is_exact = is_exact && round(255 * colour[i]) / 255 == colour[i];
    }
    if (is_exact)
        fprintf(stream, "\"#%06lx\"", bits);
    else
        tm_print_numbers(stream, "", colour, 3);
}

static bool print_materials(const writing *to, const trk_profile *profile) {
    for (size_t i = 0; i < profile->material_count; i++) {
        const trk_material *material = &profile->materials[i];
        if (!tm_print_text(to, i ? ",\n        " : ", \"materials\": {\n        ", material->name))
            return false;
        fputs(": {\"colour\": ", to->stream);
        print_colour(to->stream, material->colour);
        fprintf(to->stream, ", \"pattern\": \"%s\", \"metal\": %s",
                tm_pattern_names[material->pattern], material->metal ? "true" : "false");
        if (material->texture && !tm_print_file_name(to, ", \"texture\": ", material->texture))
            return false;
        if (!tm_print_user_keys(to->stream, ", ", material->user_keys, OBJECT_MATERIAL, to->error))
            return false;
        fputs(i + 1 < profile->material_count ? "}" : "}\n      }", to->stream);
    }
    return true;
}

bool tm_print_profile(const writing *to, const trk_profile *profile, const char *user_keys) {
    if (profile->kind != TRK_PROFILE_CUSTOM) {
        bool is_object = profile->material_count > 0 || user_keys;
        fprintf(to->stream, "%s\"%s\"", is_object ? "{\"base\": " : "",
                trk_profile_name(profile->kind));
        if (!is_object)
            return true;
    }
    for (size_t i = 0; i < profile->outline_count; i++) {
        fputs(i ? "," : "{\"outlines\": [", to->stream);
        if (!print_outline(to, &profile->outlines[i]))
            return false;
    }
    fputs(profile->outline_count ? "\n      ]" : "", to->stream);
    bool done = print_materials(to, profile) &&
                tm_print_user_keys(to->stream, ", ", user_keys, OBJECT_PROFILE, to->error);
    fputc('}', to->stream);
    return done;
}
