/* See laps_output.h. */
#include "cli/laps_output.h"
#include "base/csv_name.h"

#include <stdlib.h>
#include <string.h>

#include "base/vec3.h"
#include "cli/json_output.h"

/* For each trk_gate_source: its name in JSON, and in words. */
static const struct {
    const char *name, *words;
} sources[] = {
    {"none", ""},
    {"option", "as given"},
    {"track", "the start of the track"},
    {"file", "as the log states"},
    {"lap_number", "where the log's lap number changes"},
    {"automatic", "a fast place that every lap passes"},
};

/* ---- The list of laps ------------------------------------------------------------------------ */

/* A file's name need not be UTF-8, as JSON must be. */
static json_t *name_json(const char *name) {
    json_t *text = json_string(name);
    char *plain = text ? NULL : strdup(name);
    for (char *at = plain; at && *at; at++)
        if ((unsigned char)*at > '~')
            *at = '?';
    text = plain ? json_string(plain) : text;
    free(plain);
    return text;
}

static json_t *gate_json(const trk_laps_info *info) {
    const trk_gate *gate = &info->gate;
    if (!gate->source)
        return json_null();
    return json_pack("{sf sf ss s[ff] s[ff]}", "x", gate->x, "y", gate->y, "source",
                     sources[gate->source].name, "forward", gate->forward_x, gate->forward_y,
                     "place", info->gate_place[0], info->gate_place[1]);
}

static json_t *lap_json(const trk_laps_info *info, size_t index, const char *const *names) {
    const trk_lap *lap = &info->laps[index];
    json_t *sectors = json_array();
    for (size_t sector = 0; sector < info->sector_count; sector++)
        sectors = json_output_append(sectors, json_real(lap->sectors[sector]));
    return json_pack("{sI so sf sf sf sf so sb ss? sb ss}", "lap", (json_int_t)index + 1, "file",
                     name_json(names[lap->log]), "start", lap->start, "time", lap->time, "length",
                     lap->length, "top_speed", lap->top_speed, "sectors", sectors, "valid",
                     lap->valid, "reason", lap->valid ? NULL : lap->reason, "reversed",
                     lap->reversed, "driver", info->drivers[lap->driver].name);
}

int print_laps_json(const trk_laps_info *info, const char *const *names) {
    json_t *laps = json_array();
    for (size_t i = 0; i < info->lap_count; i++)
        laps = json_output_append(laps, lap_json(info, i, names));
    return json_output_print(json_pack(
        "{so so so so}", "laps", laps, "best",
        info->valid_count ? json_integer((json_int_t)info->best + 1) : json_null(), "ideal",
        info->valid_count ? json_real(info->ideal) : json_null(), "gate", gate_json(info)));
}

typedef struct clock_text {
    char text[32];
} clock_text;

/* As on a timing screen: 58.120, or 1:16.329. */
static clock_text on_clock(double seconds) {
    clock_text shown;
    double rounded = round(seconds * 1000) / 1000;
    if (rounded < 60)
        snprintf(shown.text, sizeof shown.text, "%.3f", rounded);
    else
        snprintf(shown.text, sizeof shown.text, "%.0f:%06.3f", floor(rounded / 60),
                 fmod(rounded, 60));
    return shown;
}

/* Its driver's name, and its file's if there are several. */
static void print_owner(const trk_driver *driver, const char *const *names, size_t log_count) {
    if (log_count > 1)
        printf("  %s", names[driver->log]);
    if (*driver->name)
        printf("  %s", driver->name);
}

static void print_lap(const trk_laps_info *info, size_t index) {
    const trk_lap *lap = &info->laps[index], *best = &info->laps[info->best];
    printf("%4zu %10s", index + 1, on_clock(lap->time).text);
    if (!lap->valid || lap->reversed != best->reversed)
        printf(" %9s", lap->valid ? "other way" : "-");
    else if (lap == best)
        printf(" %9s", "best");
    else
        printf(" %+9.3f", lap->time - best->time);
    for (size_t sector = 0; sector < info->sector_count; sector++)
        printf(" %9s", on_clock(lap->sectors[sector]).text);
    printf(" %9.1f %9.1f", lap->length, 3.6 * lap->top_speed);
}

static void print_bests(const trk_laps_info *info, const char *const *names, size_t log_count) {
    printf("best   %s, lap %zu\n", on_clock(info->laps[info->best].time).text, info->best + 1);
    printf("ideal  %s\n", on_clock(info->ideal).text);
    for (size_t i = 0; i < info->driver_count && info->driver_count > 1; i++) {
        const trk_driver *driver = &info->drivers[i];
        if (driver->valid_count == 0)
            continue;
        printf("       best %s, ideal %s", on_clock(info->laps[driver->best].time).text,
               on_clock(driver->ideal).text);
        print_owner(driver, names, log_count);
        putchar('\n');
    }
}

void print_laps_table(const trk_laps_info *info, const char *const *names, size_t log_count,
                      bool in_degrees) {
    if (info->lap_count == 0) {
        printf("no whole lap: %s\n",
               info->gate.source ? "the gate is not crossed twice" : "no place is passed twice");
    } else {
        printf("%4s %10s %9s", "lap", "time", "gap");
        for (size_t sector = 1; sector <= info->sector_count; sector++)
            printf(" %*s%zu", 9 - snprintf(NULL, 0, "%zu", sector), "S", sector);
        printf(" %9s %9s%s\n", "length m", "top km/h",
               log_count > 1          ? "  file"
               : *info->drivers->name ? "  driver"
                                      : "");
    }
    for (size_t i = 0; i < info->lap_count; i++) {
        print_lap(info, i);
        print_owner(&info->drivers[info->laps[i].driver], names, log_count);
        printf("%s%s\n", info->laps[i].valid ? "" : "  not valid: ", info->laps[i].reason);
    }
    if (info->valid_count > 0)
        print_bests(info, names, log_count);
    int decimals = in_degrees ? 7 : 1;
    double scale = pow(10, decimals);
    if (info->gate.source)
        printf("gate   %.*f,%.*f (%s)\n", decimals,
               round(info->gate_place[0] * scale) / scale + 0.0, decimals,
               round(info->gate_place[1] * scale) / scale + 0.0, sources[info->gate.source].words);
}

/* ---- Two laps -------------------------------------------------------------------------------- */

void print_delta(const trk_comparison *table, bool with_units) {
    const trk_lap_trace *traces = table->traces;
    printf("s,time_a,time_b,delta");
    for (int lap = 0; lap < 2; lap++)
        for (size_t c = 0; c < traces[lap].channel_count; c++)
            print_csv_name(stdout, traces[lap].channels[c].name,
                           with_units ? traces[lap].meanings[c].unit : "", lap ? "_b" : "_a");
    putchar('\n');
    for (size_t row = 0; row < table->row_count; row++) {
        printf("%.3f,%.4f,%.4f,%.4f", table->s[row], traces[0].time[row], traces[1].time[row],
               round(traces[1].delta[row] * 1e4) / 1e4 + 0.0);
        for (int lap = 0; lap < 2; lap++) {
            for (size_t c = 0; c < traces[lap].channel_count; c++) {
                double value = traces[lap].channels[c].values[row];
                putchar(',');
                if (isfinite(value))
                    printf("%.*g", fabs(value) < 1e6 ? 8 : 14, value + 0.0);
            }
        }
        putchar('\n');
    }
}

static void print_pair(int decimals, double a, double b) {
    for (int lap = 0; lap < 2; lap++) {
        putchar(',');
        if (isfinite(lap ? b : a))
            printf("%.*f", decimals, lap ? b : a);
    }
}

void print_corners(const trk_comparison *table) {
    puts("corner,s,turn,time_a,time_b,delta,brake_s_a,brake_s_b,min_speed_a,min_speed_b,"
         "exit_speed_a,exit_speed_b");
    for (size_t i = 0; i < table->corner_count; i++) {
        const trk_corner_pass *a = &table->traces[0].passes[i], *b = &table->traces[1].passes[i];
        printf("%zu,%.1f,%s,%.4f,%.4f,%.4f", i + 1, table->corners[i].s,
               table->corners[i].turn > 0 ? "left" : "right", a->time, b->time,
               round((b->time - a->time) * 1e4) / 1e4 + 0.0);
        print_pair(1, a->brake_s, b->brake_s);
        print_pair(2, a->min_speed, b->min_speed);
        print_pair(2, a->exit_speed, b->exit_speed);
        putchar('\n');
    }
}
