/* A stream's storage, and when its strategy is called. */
#include "gpu/stream.h"

#include <stdlib.h>

#include "base/fail.h"
#include "gpu/upload.h"
#include "platform/clock.h"

struct gpu_stream {
    const gpu_strategy *strategy;
    gpu_upload upload;
};

/* Deleting a buffer unmaps it, and OpenGL keeps its data for the commands that are still queued. */
static void release_storage(gpu_upload *upload) {
    if (upload->capacity == 0)
        return;
    for (size_t i = 0; i < GPU_RING_REGIONS; i++)
        glDeleteSync(upload->fences[i]);
    glDeleteBuffers(2, (GLuint[]){upload->buffer, upload->appender.buffer});
    /* If the GPU has hung, a leak is safer than freeing what it may yet read. */
    if (!upload->memory_is_shared || gpu_drain(NULL))
        free(upload->memory);
    free(upload->changes.slots);
    *upload = (gpu_upload){.driver = upload->driver,
                           .mesh = upload->mesh,
                           .layout = upload->layout,
                           .vertex_bytes = upload->vertex_bytes,
                           .slot_bytes = upload->slot_bytes,
                           .stats = upload->stats};
}

/* Leaves room for edits to split chunks, and more for a mesh that has been seen to grow. */
static size_t capacity_for(size_t slot_count, bool growing) {
    return slot_count + slot_count / (growing ? 2 : 8) + 2;
}

static bool send(gpu_stream *stream, trk_error *error) {
    if (!stream->strategy->fused)
        gpu_take_changes(&stream->upload);
    glBindBuffer(GL_ARRAY_BUFFER, stream->upload.buffer);
    return stream->strategy->send(&stream->upload, error);
}

/* Fills every region now, so that the first edits cost no more than later ones. */
static bool replace_storage(gpu_stream *stream, size_t slot_count, trk_error *error) {
    gpu_upload *upload = &stream->upload;
    size_t capacity = capacity_for(slot_count, upload->capacity > 0);
    release_storage(upload);
    upload->changes.slots = malloc(capacity * sizeof *upload->changes.slots);
    if (!upload->changes.slots)
        return fail_memory(error);
    upload->capacity = capacity;
    upload->region_bytes = gpu_align(capacity * upload->slot_bytes, GPU_RANGE_ALIGNMENT);

    glGenBuffers(1, &upload->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, upload->buffer);
    if (!stream->strategy->allocate(upload, error))
        return false;
    for (int i = 0; i < (stream->strategy->ring ? GPU_RING_REGIONS : 1); i++)
        if (!send(stream, error))
            return false;
    upload->drawn = true;
    return true;
}

static bool send_changes(gpu_stream *stream, trk_error *error) {
    const gpu_upload *upload = &stream->upload;
    trk_mesh_info info = trk_mesh_describe(upload->mesh);
    if (info.slot_count > upload->capacity)
        return replace_storage(stream, info.slot_count, error);
    return info.slot_count == 0 || info.revision == upload->revisions[upload->region] ||
           send(stream, error);
}

static bool update_mesh(gpu_stream *stream, trk_error *error) {
    gpu_upload *upload = &stream->upload;
    if (stream->strategy->fused && upload->capacity > 0) {
        upload->update_pending = true;
        return send(stream, error);
    }
    double start = clock_seconds();
    bool updated = trk_mesh_update(upload->mesh, error);
    upload->stats.generate_seconds += clock_seconds() - start;
    return updated;
}

static bool upload_frame(gpu_stream *stream, bool update, trk_error *error) {
    gpu_upload_stats *stats = &stream->upload.stats;
    *stats = (gpu_upload_stats){0};
    double start = clock_seconds();
    bool done = (!update || update_mesh(stream, error)) && send_changes(stream, error);
    if (!done)
        release_storage(&stream->upload);
    stats->gl_seconds = clock_seconds() - start - stats->generate_seconds - stats->wait_seconds;
    return done;
}

gpu_stream *gpu_stream_create(gpu_driver *driver, const gpu_stream_desc *desc, trk_error *error) {
    gpu_stream *stream = calloc(1, sizeof *stream);
    if (!stream) {
        fail_memory(error);
        return NULL;
    }
    stream->upload.driver = driver;
    if (gpu_stream_configure(stream, desc, error))
        return stream;
    free(stream);
    return NULL;
}

void gpu_stream_destroy(gpu_stream *stream) {
    if (stream)
        release_storage(&stream->upload);
    free(stream);
}

bool gpu_stream_configure(gpu_stream *stream, const gpu_stream_desc *desc, trk_error *error) {
    gpu_driver *driver = stream->upload.driver;
    const gpu_strategy *strategy = desc->strategy ? desc->strategy : gpu_strategy_default(driver);
    if (!gpu_strategy_check(strategy, driver, error))
        return false;
    release_storage(&stream->upload);
    size_t bytes = gpu_vertex_bytes(desc->layout);
    stream->strategy = strategy;
    stream->upload =
        (gpu_upload){.driver = driver,
                     .mesh = desc->mesh,
                     .layout = desc->layout,
                     .vertex_bytes = bytes,
                     .slot_bytes = bytes * trk_mesh_describe(desc->mesh).slot_vertices};
    return true;
}

gpu_stream_desc gpu_stream_describe(const gpu_stream *stream) {
    return (gpu_stream_desc){stream->upload.mesh, stream->strategy, stream->upload.layout};
}

bool gpu_stream_sync(gpu_stream *stream, trk_error *error) {
    return upload_frame(stream, false, error);
}

bool gpu_stream_update(gpu_stream *stream, trk_error *error) {
    return upload_frame(stream, true, error);
}

void gpu_stream_set_attributes(const gpu_stream *stream) {
    if (stream->upload.buffer)
        gpu_set_attributes(stream->upload.buffer, stream->upload.offset, stream->upload.layout);
}

gpu_upload_stats gpu_stream_stats(const gpu_stream *stream) {
    return stream->upload.stats;
}
