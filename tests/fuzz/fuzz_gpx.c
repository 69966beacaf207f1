/* Fuzzes the reader of GPX. */
#include "fuzz/reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size > 0 && (data[0] == '<' || data[0] == 0xff))
        fuzz_track(data, size);
    return 0;
}
