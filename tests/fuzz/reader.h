/* What the fuzz targets of the readers share. */
#ifndef FUZZ_READER_H
#define FUZZ_READER_H

#include <stdlib.h>
#include <trackmesh/io.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define EXPECT(condition) ((condition) ? (void)0 : abort())

/* A refusal must blame the input, in one line. */
void expect_refusal(const trk_error *error);

/* Reads the bytes as a track. One that is read must save as .track.json, read back, and save as the
 * same bytes again. */
void fuzz_track(const uint8_t *data, size_t size, const char *name);

#endif
