/* The transforms of SVG, and its lists of numbers. */
#include "io/svg/transform.h"

#include "base/fail.h"
#include "track/text.h"

enum { MAX_ARGUMENTS = 6 };

const char *tm_svg_skip_separators(const char *text) {
    while (is_space(*text) || *text == ',')
        text++;
    return text;
}

size_t tm_svg_numbers(const char **text, double *numbers, size_t room) {
    size_t count = 0;
    for (; count < room; count++) {
        const char *rest = tm_scan_number(tm_svg_skip_separators(*text), &numbers[count]);
        if (!rest)
            break;
        *text = rest;
    }
    return count;
}

svg_matrix tm_svg_multiply(svg_matrix outer, svg_matrix inner) {
    trk_vec3 shift = svg_apply(&outer, (trk_vec3){inner.e, inner.f, 0});
    return (svg_matrix){outer.a * inner.a + outer.c * inner.b,
                        outer.b * inner.a + outer.d * inner.b,
                        outer.a * inner.c + outer.c * inner.d,
                        outer.b * inner.c + outer.d * inner.d,
                        shift.x,
                        shift.y};
}

/* `n` has zeros past its `count`. */
static bool make_matrix(const char *name, const double *n, size_t count, svg_matrix *made) {
    double cosine = cos(n[0] * RADIANS_PER_DEGREE);
    double sine = sin(n[0] * RADIANS_PER_DEGREE);
    if (strcmp(name, "matrix") == 0 && count == MAX_ARGUMENTS)
        *made = (svg_matrix){n[0], n[1], n[2], n[3], n[4], n[5]};
    else if (strcmp(name, "translate") == 0 && count <= 2)
        *made = (svg_matrix){1, 0, 0, 1, n[0], n[1]};
    else if ((strcmp(name, "translateX") == 0 || strcmp(name, "translateY") == 0) && count == 1)
        *made = (svg_matrix){1, 0, 0, 1, ends_with(name, "X") * n[0], ends_with(name, "Y") * n[0]};
    else if ((strcmp(name, "scaleX") == 0 || strcmp(name, "scaleY") == 0) && count == 1)
        *made = (svg_matrix){ends_with(name, "X") ? n[0] : 1, 0, 0,
                             ends_with(name, "Y") ? n[0] : 1, 0, 0};
    else if (strcmp(name, "scale") == 0 && count <= 2)
        *made = (svg_matrix){n[0], 0, 0, count == 2 ? n[1] : n[0], 0, 0};
    else if (strcmp(name, "rotate") == 0 && (count == 1 || count == 3))
        *made = tm_svg_multiply((svg_matrix){cosine, sine, -sine, cosine, n[1], n[2]},
                                (svg_matrix){1, 0, 0, 1, -n[1], -n[2]});
    else if (strcmp(name, "skewX") == 0 && count == 1)
        *made = (svg_matrix){1, 0, sine / cosine, 1, 0, 0};
    else if (strcmp(name, "skewY") == 0 && count == 1)
        *made = (svg_matrix){1, sine / cosine, 0, 1, 0, 0};
    else
        return false;
    return count > 0;
}

/* CSS gives them units, and a length of another than these depends on a font or a box. */
static size_t read_arguments(const char **text, double numbers[MAX_ARGUMENTS]) {
    static const struct {
        const char *name;
        double size;
    } units[] = {{"px", 1}, {"deg", 1}, {"rad", 1 / RADIANS_PER_DEGREE}, {"turn", 360}};
    size_t count = 0;
    for (; count < MAX_ARGUMENTS && tm_svg_numbers(text, &numbers[count], 1); count++) {
        for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
            if (starts_with(*text, units[i].name)) {
                numbers[count] *= units[i].size;
                *text += strlen(units[i].name);
            }
        }
    }
    return count;
}

bool tm_svg_transform(const char *text, size_t length, svg_matrix *matrix, trk_error *error) {
    const char *end = text + length;
    while ((text = tm_svg_skip_separators(text)) < end && !starts_with(text, "none")) {
        excerpt name = tm_excerpt(text);
        name.text[strcspn(name.text, " (")] = '\0';
        const char *rest = text + strcspn(text, "(");
        double numbers[MAX_ARGUMENTS] = {0};
        rest += *rest == '(';
        size_t count = read_arguments(&rest, numbers);
        rest = tm_svg_skip_separators(rest);
        svg_matrix made;
        if (*rest != ')' || !make_matrix(name.text, numbers, count, &made))
            return FAIL(error, TRK_ERROR_INPUT, "\"%s\" is not a transform", tm_excerpt(text).text);
        *matrix = tm_svg_multiply(*matrix, made);
        text = rest + 1;
    }
    return true;
}
