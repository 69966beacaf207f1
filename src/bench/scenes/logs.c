/* Printing fixes as loggers and map programs do. */
#include "bench/scenes/scenes.h"

#include "base/array.h"
#include "base/vec3.h"
#include "bench/scenes/circuits.h"

enum { RATE = 10, POINTS_A_TAG = 20000 /* which has a greatest length */ };

typedef struct log_row {
    size_t number;
    bench_fix fix;
    double latitude, longitude;
    char clock[16]; /* as HHMMSS.SS */
} log_row;

static void print_csv(FILE *out, const log_row *at) {
    fprintf(out, "%.1f,%.8f,%.8f,%.1f,%.2f\n", (double)at->number / RATE, at->latitude,
            at->longitude, at->fix.position.z, at->fix.speed);
}

static void print_vbo(FILE *out, const log_row *at) {
    fprintf(out, "%s %+012.5f %+012.5f %07.3f %+09.2f\r\n", at->clock, at->latitude * 60,
            -at->longitude * 60, 3.6 * at->fix.speed, at->fix.position.z);
}

static void print_nmea(FILE *out, const log_row *at) {
    char body[BENCH_TEXT_SIZE];
    snprintf(body, sizeof body, "GPGGA,%s,%02d%08.5f,N,%03d%08.5f,E,1,09,0.90,%.1f,M,47.0,M,,",
             at->clock, (int)at->latitude, fmod(at->latitude, 1) * 60, (int)at->longitude,
             fmod(at->longitude, 1) * 60, at->fix.position.z);
    unsigned sum = 0;
    for (const char *c = body; *c; c++)
        sum ^= (unsigned char)*c;
    fprintf(out, "$%s*%02X\r\n", body, sum);
}

static void print_gpx(FILE *out, const log_row *at) {
    fprintf(out, "<trkpt lat=\"%.8f\" lon=\"%.8f\"><ele>%.1f</ele></trkpt>\n", at->latitude,
            at->longitude, at->fix.position.z);
}

static void print_kml(FILE *out, const log_row *at) {
    fprintf(out, "%.8f,%.8f,%.1f\n", at->longitude, at->latitude, at->fix.position.z);
}

static void print_geojson(FILE *out, const log_row *at) {
    fprintf(out, "%s[%.8f,%.8f,%.1f]", at->number ? "," : "", at->longitude, at->latitude,
            at->fix.position.z);
}

static void print_svg(FILE *out, const log_row *at) {
    bool starts_tag = at->number % POINTS_A_TAG == 2 && at->number > 2;
    fprintf(out, "%s %.3f,%.3f", starts_tag ? "\"/>\n<path d=\"M" : "", at->fix.position.x,
            at->fix.position.y);
}

static const struct {
    const char *name, *head;
    void (*print)(FILE *out, const log_row *at);
    const char *tail;
} formats[] = {
    {"csv", "time,lat,lon,altitude,speed\n", print_csv, ""},
    {"vbo", "[column names]\r\ntime lat long velocity height\r\n[data]\r\n", print_vbo, ""},
    {"nmea", "", print_nmea, ""},
    {"gpx", "<gpx version=\"1.1\"><trk><trkseg>\n", print_gpx, "</trkseg></trk></gpx>\n"},
    {"kml", "<kml><LineString><altitudeMode>absolute</altitudeMode><coordinates>\n", print_kml,
     "</coordinates></LineString></kml>\n"},
    {"geojson", "{\"type\":\"LineString\",\"coordinates\":[", print_geojson, "]}\n"},
    {"svg", "<svg xmlns=\"http://www.w3.org/2000/svg\"><path d=\"M", print_svg, "\"/></svg>\n"},
};

bool bench_write_log(FILE *out, const char *format, const bench_fix *fixes, size_t count) {
    size_t which = 0;
    while (strcmp(formats[which].name, format) != 0)
        if (++which == COUNT_OF(formats))
            return false;
    fputs(formats[which].head, out);
    for (size_t i = 0; i < count; i++) {
        log_row at = {i, fixes[i], 4 + fixes[i].position.y / BENCH_METRES_PER_DEGREE,
                      10 + fixes[i].position.x / BENCH_METRES_PER_DEGREE, ""};
        unsigned ticks = (unsigned)i, minutes = ticks / RATE / 60;
        snprintf(at.clock, sizeof at.clock, "%02u%02u%02u.%u0", minutes / 60 % 24, minutes % 60,
                 ticks / RATE % 60, ticks % RATE);
        formats[which].print(out, &at);
    }
    fputs(formats[which].tail, out);
    return true;
}
