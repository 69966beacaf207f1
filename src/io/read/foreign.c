/* See foreign.h. */
#include "io/read/foreign.h"

#include "base/array.h"
#include "base/fail.h"
#include "io/xml/xml.h"
#include "track/text.h"

static const struct foreign {
    const char *endings[2];
    const char
        *magic; /* bytes that such a file has at `offset`; or `<` and its first XML element */
    size_t offset;
    const char *name, *advice;
} formats[] = {
    {{".xrk", ".xrz"}, .name = "an AiM log", .advice = "export it as CSV from Race Studio"},
    {{".ld"}, .name = "a MoTeC log", .advice = "export it as CSV from i2"},
    {{".ibt"}, .name = "an iRacing log", .advice = "convert it to CSV, as the program Mu does"},
    {{".fit"}, ".FIT", 8, "a Garmin FIT file", "convert it with gpsbabel -i garmin_fit -o gpx"},
    {{".rcz"}, .name = "a RaceChrono session", .advice = "export it as CSV or VBO from the app"},
    {{".npy", ".npz"},
     "\x93NUMPY",
     0,
     "a NumPy array",
     "save it with numpy.savetxt, or use Track.from_points in Python"},
    {{".parquet"},
     "PAR1",
     0,
     "a Parquet table",
     "save it as CSV, as with pandas.read_parquet(FILE).to_csv"},
    {{".pgm"},
     .name = "a picture, such as a robot's map",
     .advice = "save it as PNG, and trace it in the editor"},
    {{".xodr"},
     "<OpenDRIVE",
     0,
     "an OpenDRIVE road network",
     "convert it to GeoJSON with GDAL's ogr2ogr"},
    {{".osm", ".pbf"},
     "<osm",
     0,
     "OpenStreetMap data",
     "convert it with ogr2ogr -f GeoJSON OUT.geojson FILE lines"},
    {{".yaml", ".yml"},
     .name = "YAML",
     .advice = "save its points as CSV, under a header such as x,y"},
};

static bool has_magic(const source *input, const struct foreign *format) {
    const char *magic = format->magic;
    if (magic && *magic == '<')
        return tm_xml_starts_with(input, magic + 1);
    return magic && input->size >= format->offset + strlen(magic) &&
           memcmp(input->bytes + format->offset, magic, strlen(magic)) == 0;
}

void tm_name_foreign_format(const source *input, trk_error *error) {
    for (const struct foreign *format = formats; format < formats + COUNT_OF(formats); format++) {
        bool matches = has_magic(input, format);
        for (size_t i = 0; i < COUNT_OF(format->endings) && format->endings[i]; i++)
            matches |= ends_with(input->name, format->endings[i]);
        if (matches) {
            set_error(error, TRK_ERROR_INPUT, "it is %s, which is not read; %s", format->name,
                      format->advice);
            return;
        }
    }
}
