/* Fuzzes the reader of one format. FILE_NAME has that format's ending, so that bytes which are no
 * longer recognised as anything still reach it. */
#include "fuzz/reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_track(data, size, FILE_NAME);
    return 0;
}
