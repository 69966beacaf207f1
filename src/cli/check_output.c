/* Printing what `check` has found. */
#include "cli/check_output.h"

#include "base/vec3.h"
#include "cli/json_output.h"
#include "cli/report.h"

const char *const problem_kind_names[PROBLEM_KIND_COUNT] = {"fold",    "crossing", "kink", "jump",
                                                            "outside", "overlap",  "gap",  "ramp"};

static const char *nearer_edge(const checked_line *line) {
    return line->is_nearer_left ? "left" : "right";
}

/* ---- Text ------------------------------------------------------------------------------------ */

static const char *allowed_mark(const check_result *result, size_t kind) {
    return result->allowed[kind] ? " (allowed)" : "";
}

static void print_problems(const check_result *result, const trk_problem *problems, size_t count) {
    for (const trk_problem *p = problems; count-- > 0; p++)
        printf("path %zu %9.1f m  %-8s  %s%s\n", p->path, p->s, problem_kind_names[p->kind],
               p->message, allowed_mark(result, p->kind));
}

static void print_track(const check_result *result) {
    const trk_report *report = result->track;
    print_problems(result, report->problems, report->problem_count);
    size_t total = report->problem_count;
    for (size_t kind = 0; kind < PROBLEM_KIND_COUNT; kind++) {
        size_t more = report->unlisted_counts[kind];
        if (more > 0)
            printf("and %s%zu more %s%s%s\n",
                   report->is_estimate && kind == TRK_PROBLEM_CROSSING ? "about " : "", more,
                   problem_kind_names[kind], more == 1 ? "" : "s", allowed_mark(result, kind));
        total += more;
    }
    if (report->lacks_overlaps)
        puts("the track lies over itself too often for all its overlaps to be found");
    printf("track: %s%zu problem%s\n", report->is_estimate ? "about " : "", total,
           total == 1 ? "" : "s");
}

static void print_line(const check_result *result, const checked_line *line) {
    const trk_location *at = &line->min_location;
    if (result->line_count > 1)
        printf("\n%s\n", line->file);
    print_problems(result, line->stretches, line->stretch_count);
    printf("closest: the %s edge of path %zu at s = %.1f m, by point %zu (%.3f, %.3f)",
           nearer_edge(line), at->path, at->s, line->min_point, at->x, at->y);
    if (!isnan(line->min_time))
        printf(", time %.3f s", line->min_time);
    printf("\nline: %zu of %zu points outside, least margin %.3f m\n", line->outside_count,
           line->point_count, line->min_margin);
}

int check_print_text(const check_result *result) {
    print_track(result);
    for (size_t i = 0; i < result->line_count; i++)
        print_line(result, &result->lines[i]);
    return STATUS_DONE;
}

/* ---- JSON ------------------------------------------------------------------------------------ */

static json_t *append_problems(json_t *list, const trk_problem *problems, size_t count) {
    for (const trk_problem *p = problems; count-- > 0; p++) {
        bool has_other = p->kind == TRK_PROBLEM_CROSSING || p->kind >= TRK_PROBLEM_OVERLAP;
        list = json_output_append(
            list,
            json_pack("{ss sI so* sf sf sf s[fff] ss}", "kind", problem_kind_names[p->kind], "path",
                      (json_int_t)p->path, "other_path",
                      has_other ? json_integer((json_int_t)p->other_path) : NULL, "s", p->s,
                      "s_end", p->s_end, "amount",
                      p->kind == TRK_PROBLEM_KINK ? p->amount * 180 / PI : p->amount, "position",
                      p->position.x, p->position.y, p->position.z, "message", p->message));
    }
    return list;
}

static json_t *least_json(const checked_line *line) {
    const trk_location *at = &line->min_location;
    return json_pack("{so sI so sf sf sI sf sf ss}", "file", json_output_text(line->file), "point",
                     (json_int_t)line->min_point, "time",
                     isnan(line->min_time) ? json_null() : json_real(line->min_time), "x", at->x,
                     "y", at->y, "path", (json_int_t)at->path, "s", at->s, "d", at->d, "edge",
                     nearer_edge(line));
}

/* Of `count` lines together. */
static json_t *lines_json(const checked_line *lines, size_t count) {
    const checked_line *least = lines;
    size_t points = 0, outside = 0;
    json_t *stretches = json_array();
    for (const checked_line *line = lines; line < lines + count; line++) {
        points += line->point_count;
        outside += line->outside_count;
        least = line->min_margin < least->min_margin ? line : least;
        stretches = append_problems(stretches, line->stretches, line->stretch_count);
    }
    return json_pack("{sI sI sf so so}", "points", (json_int_t)points, "outside",
                     (json_int_t)outside, "min_margin", least->min_margin, "min_margin_at",
                     least_json(least), "stretches", stretches);
}

static json_t *unlisted_json(const trk_report *report) {
    json_t *counts = json_object();
    for (size_t kind = 0; kind < PROBLEM_KIND_COUNT; kind++)
        if (kind != TRK_PROBLEM_OUTSIDE)
            counts = json_output_set(counts, problem_kind_names[kind],
                                     json_integer((json_int_t)report->unlisted_counts[kind]));
    return counts;
}

int check_print_json(const check_result *result) {
    const trk_report *report = result->track;
    json_t *root = json_pack("{so so sb sb}", "problems",
                             append_problems(json_array(), report->problems, report->problem_count),
                             "unlisted", unlisted_json(report), "estimated", report->is_estimate,
                             "lacks_overlaps", report->lacks_overlaps);
    if (result->line_count == 0)
        return json_output_print(root);
    json_t *each = json_array();
    for (const checked_line *line = result->lines; line < result->lines + result->line_count;
         line++)
        each = json_output_append(
            each, json_output_set(lines_json(line, 1), "file", json_output_text(line->file)));
    root = json_output_set(root, "line", lines_json(result->lines, result->line_count));
    return json_output_print(json_output_set(root, "lines", each));
}
