/* The `d` of an SVG path: letters, each followed by any number of sets of numbers. A small letter
 * counts from the current point. */
#include "base/fail.h"
#include "io/svg/outline.h"
#include "track/text.h"

enum { MAX_NUMBERS = 7, ARC_FLAGS_FROM = 3, ARC_POINT_FROM = 5 };

static const char commands[] = "mlhvcsqtaz";
static const uint8_t number_counts[] = {2, 2, 1, 1, 6, 4, 4, 2, 7, 0};

/* The last control point, which S and T mirror if it was of their own kind of curve. */
typedef struct last_control {
    trk_vec3 point;
    char kind; /* 'c' for cubic, 'q' for quadratic, or 0 */
} last_control;

/* An arc's two flags are single digits, and need nothing after them. */
static bool read_numbers(const char **text, char command, double *numbers) {
    size_t count = number_counts[strchr(commands, command) - commands];
    for (size_t i = 0; i < count; i++) {
        if (command == 'a' && i >= ARC_FLAGS_FROM && i < ARC_POINT_FROM) {
            *text = tm_svg_skip_separators(*text);
            if (**text != '0' && **text != '1')
                return false;
            numbers[i] = *(*text)++ - '0';
        } else if (tm_svg_numbers(text, &numbers[i], 1) == 0) {
            return false;
        }
    }
    return true;
}

static bool trace_quadratic(outline *shape, trk_vec3 control, trk_vec3 to, last_control *last) {
    *last = (last_control){control, 'q'};
    return tm_outline_curve(shape, v3_lerp(shape->at, control, 2.0 / 3),
                            v3_lerp(to, control, 2.0 / 3), to);
}

static bool trace_cubic(outline *shape, trk_vec3 first, trk_vec3 second, trk_vec3 to,
                        last_control *last) {
    *last = (last_control){second, 'c'};
    return tm_outline_curve(shape, first, second, to);
}

static bool trace(outline *shape, char letter, const double *n, last_control *last) {
    trk_vec3 at = shape->at;
    trk_vec3 base = is_lower(letter) ? at : (trk_vec3){0};
    trk_vec3 points[3];
    for (size_t i = 0; i < 3; i++)
        points[i] = v3_add(base, (trk_vec3){n[2 * i], n[2 * i + 1], 0});
    trk_vec3 mirrored = v3_add(at, v3_sub(at, last->point));
    char last_kind = last->kind;
    last->kind = '\0';
    switch (to_lower(letter)) {
    case 'm':
        return tm_outline_move(shape, points[0]);
    case 'l':
        return tm_outline_line(shape, points[0]);
    case 'h':
        return tm_outline_line(shape, (trk_vec3){base.x + n[0], at.y, 0});
    case 'v':
        return tm_outline_line(shape, (trk_vec3){at.x, base.y + n[0], 0});
    case 'c':
        return trace_cubic(shape, points[0], points[1], points[2], last);
    case 's':
        return trace_cubic(shape, last_kind == 'c' ? mirrored : at, points[0], points[1], last);
    case 'q':
        return trace_quadratic(shape, points[0], points[1], last);
    case 't':
        return trace_quadratic(shape, last_kind == 'q' ? mirrored : at, points[0], last);
    case 'a':
        return tm_outline_arc(
            shape, (svg_arc){n[0], n[1], n[2], n[3] != 0, n[4] != 0},
            v3_add(base, (trk_vec3){n[ARC_POINT_FROM], n[ARC_POINT_FROM + 1], 0}));
    default:
        return tm_outline_end(shape, true);
    }
}

bool tm_outline_path_data(outline *shape, const char *data) {
    last_control last = {0};
    char letter = '\0'; /* that further numbers would repeat */
    const char *text = tm_svg_skip_separators(data);
    if (strcmp(text, "none") == 0)
        return true;
    if (*text && to_lower(*text) != 'm')
        return FAIL(shape->error, TRK_ERROR_INPUT, "a path must start with M, not \"%s\"",
                    tm_excerpt(text).text);
    shape->at = (trk_vec3){0};
    for (; *text; text = tm_svg_skip_separators(text)) {
        const char *start = text;
        double numbers[MAX_NUMBERS] = {0};
        if (strchr(commands, to_lower(*text)))
            letter = *text++;
        if (!letter || !read_numbers(&text, to_lower(letter), numbers))
            return FAIL(shape->error, TRK_ERROR_INPUT, "a path cannot be read from \"%s\" on",
                        tm_excerpt(start).text);
        if (!trace(shape, letter, numbers, &last))
            return false;
        if (to_lower(letter) == 'm')
            letter = letter == 'm' ? 'l' : 'L';
        else if (to_lower(letter) == 'z')
            letter = '\0';
    }
    return tm_outline_end(shape, false);
}
