/* Fuzzes the readers of .track.json, GeoJSON and profile files. */
#include "fuzz/reader.h"
#include "io/json/profile.h"

static void fuzz_profile(const uint8_t *data, size_t size) {
    source input = source_of_memory(data, size, "input");
    trk_error error = {0};
    EXPECT(tm_source_start(&input, NULL, NULL));
    trk_profile *profile = tm_profile_from_source(&input, &error);
    if (!profile)
        expect_refusal(&error);
    trk_profile_destroy(profile);
    tm_source_close(&input);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size > 0 && (data[0] == '{' || data[0] == '[')) {
        fuzz_track(data, size, "input.json");
        fuzz_profile(data, size);
    }
    return 0;
}
