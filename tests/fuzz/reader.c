/* What the fuzz targets of the readers share. */
#include "fuzz/reader.h"

#include <string.h>

#include "io/write/printer.h"

typedef struct saved {
    char *text;
    size_t size;
} saved;

void expect_refusal(const trk_error *error) {
    EXPECT(error->status == TRK_ERROR_INPUT || error->status == TRK_ERROR_LIMIT);
    EXPECT(error->message[0] != '\0' && !strchr(error->message, '\n'));
}

static saved save(const trk_track *track) {
    saved result = {0};
    trk_track_info info = trk_track_describe(track);
    printer lines = {0};
    writing to = {.track = track,
                  .path_count = info.path_count,
                  .allocator = &info.host->allocator,
                  .desc = &(trk_write_desc){0},
                  .pool = &(struct pool){.size = 1},
                  .printer = &lines,
                  .stream = open_memstream(&result.text, &result.size)};
    EXPECT(to.stream && tm_write_track_json(&to) && fclose(to.stream) == 0);
    tm_printer_free(&lines);
    return result;
}

void fuzz_track(const uint8_t *data, size_t size, const char *name) {
    /* The size picks the options, so that seeds stay ordinary files. */
    const trk_origin origin = {47, 11};
    trk_read_desc desc = {.origin = size % 3 == 0 ? &origin : NULL,
                          .up = size % 5 == 0 ? TRK_UP_Y : TRK_UP_AUTO,
                          .columns = size % 11 == 0 ? "time,x,y,-,width" : NULL};
    trk_error error = {0};
    trk_track *track = trk_track_read_memory(data, size, name, &desc, &error);
    if (!track) {
        expect_refusal(&error);
        return;
    }
    saved first = save(track);
    trk_track *again = trk_track_read_memory(first.text, first.size, "saved", NULL, NULL);
    EXPECT(again);
    saved second = save(again);
    EXPECT(first.size == second.size && memcmp(first.text, second.text, first.size) == 0);
    free(first.text);
    free(second.text);
    trk_track_destroy(track);
    trk_track_destroy(again);
}
