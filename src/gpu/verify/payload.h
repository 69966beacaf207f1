/* Vertices that are made beforehand, and a draw that reads every byte of them: what it takes to
 * time a transfer alone. There are two sets, to be sent by turns.
 *
 * The draw fetches eight vertices for each point, so that even a slow vertex stage is not what is
 * timed. Each point's place depends on a checksum of its bytes, so no driver can skip the fetch,
 * and capturing those checksums shows what the GPU really read. */
#ifndef GPU_VERIFY_PAYLOAD_H
#define GPU_VERIFY_PAYLOAD_H

#include "gpu/stream.h"

typedef struct gpu_payload {
    size_t bytes, points;
    uint32_t *words[2], *checksums[2];
    GLuint program, vertex_array, capture;
    size_t captured, capture_room; /* in draws */
} gpu_payload;

/* The size is rounded up to whole points. Free it even on failure. */
bool gpu_payload_create(gpu_payload *payload, size_t bytes, trk_error *error);
void gpu_payload_free(gpu_payload *payload);

/* Draws what the stream has delivered, out of view, into the bound framebuffer. */
void gpu_payload_draw(gpu_payload *payload, const gpu_stream *stream);

/* Captures the next `draws` draws. Nothing is read back until gpu_payload_was_read, as that would
 * hide a fault of synchronisation. It says whether they had the sets in turn, from `first_set`. */
void gpu_payload_capture(gpu_payload *payload, size_t draws);
bool gpu_payload_was_read(gpu_payload *payload, size_t first_set);

#endif
