#include "io/formats.h"

#include "base/array.h"
#include "io/read/reading.h"
#include "io/write/writing.h"

enum {
    READ = TRK_FORMAT_READ,
    WRITTEN = TRK_FORMAT_WRITTEN,
    STEPPED = WRITTEN | TRK_FORMAT_STEPPED,
    TRIANGLES = WRITTEN | TRK_FORMAT_TRIANGLES
};

/* A file is read by the first that recognises its content. GPX recognises any XML and .track.json
 * any JSON, so they follow the others of their kind. */
static const format_row rows[] = {
    {{"obj", "OBJ", ".obj", TRIANGLES}, .write = tm_write_obj},
    {{"glb", "GLB", ".glb", TRIANGLES | TRK_FORMAT_SCENE}, .write = tm_write_glb},
    {{"csv", "CSV", ".csv", READ | STEPPED | TRK_FORMAT_GROWS | TRK_FORMAT_COLUMNS},
     ".csv .tsv .txt .log .dat",
     &tm_csv_reader,
     tm_write_csv},
    {{"tum", "TUM", ".tum", STEPPED}, .write = tm_write_tum},
    {{"heightmap", "height map", ".png", STEPPED}, .write = tm_write_heightmap},
    {{"kmz", "KMZ", NULL, READ}, ".kmz", .reader = &tm_kmz_reader},
    {{"kml", "KML", NULL, READ}, ".kml", .reader = &tm_kml_reader},
    {{"svg", "SVG", NULL, READ}, ".svg", .reader = &tm_svg_reader},
    {{"gpx", "GPX", NULL, READ}, ".gpx", .reader = &tm_gpx_reader},
    {{"geojson", "GeoJSON", ".geojson", READ | STEPPED},
     ".geojson .geojsonl .geojsons",
     &tm_geojson_reader,
     tm_write_geojson},
    {{"track.json", ".track.json", ".track.json", READ | WRITTEN},
     ".json",
     &tm_json_reader,
     tm_write_track_json},
    {{"vbo", "VBO", NULL, READ}, ".vbo", .reader = &tm_vbo_reader},
    {{"nmea", "NMEA", NULL, READ}, ".nmea .nma", .reader = &tm_nmea_reader},
};

const trk_format *trk_format_at(unsigned traits, size_t index) {
    for (const format_row *row = rows; row < rows + COUNT_OF(rows); row++)
        if ((row->format.traits & traits) == traits && index-- == 0)
            return &row->format;
    return NULL;
}

static bool has_ending(const char *file, const char *endings) {
    while (*endings) {
        size_t length = strcspn(endings, " ");
        if (strlen(file) >= length &&
            strncasecmp(strchr(file, '\0') - length, endings, length) == 0)
            return true;
        endings += length + (endings[length] == ' ');
    }
    return false;
}

/* A file that is written needs only the last part of its ending. */
const trk_format *trk_format_find(unsigned traits, const char *name, const char *file) {
    const trk_format *format;
    for (size_t i = 0; (format = trk_format_at(traits, i)); i++) {
        bool is_read = format->traits & READ && !(traits & WRITTEN);
        if (name ? strcasecmp(name, format->name) == 0
                 : has_ending(file, is_read ? row_of(format)->read_endings
                                            : strrchr(format->ending, '.')))
            break;
    }
    return format;
}

bool trk_is_track_name(const char *file) {
    return trk_format_find(READ, NULL, file) != NULL;
}

static void add_to_list(char *list, size_t size, const char *item, bool is_last) {
    size_t length = strlen(list);
    if (item)
        snprintf(list + length, size - length, "%s%s",
                 length == 0 ? ""
                 : is_last   ? " or "
                             : ", ",
                 item);
}

trk_format_lists trk_formats_listed(unsigned traits) {
    trk_format_lists lists = {0};
    const trk_format *format;
    for (size_t i = 0; (format = trk_format_at(traits, i)); i++) {
        bool is_last = !trk_format_at(traits, i + 1);
        add_to_list(lists.names, sizeof lists.names, format->name, is_last);
        add_to_list(lists.titles, sizeof lists.titles, format->title, is_last);
        add_to_list(lists.endings, sizeof lists.endings, format->ending, is_last);
    }
    return lists;
}
