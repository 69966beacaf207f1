/* A stream's storage, and when its strategy is called. */
#include "gpu/stream.h"

#include <assert.h>
#include <stdlib.h>

#include "base/fail.h"
#include "gpu/upload/upload.h"
#include "platform/clock.h"

struct gpu_stream {
    const gpu_strategy *strategy;
    gpu_upload upload;
    uint64_t generation;
    bool has_begun; /* an update is under way on another thread */
};

/* Deleting a buffer unmaps it, and OpenGL keeps its data for the commands that are still queued. */
static void release_storage(gpu_stream *stream) {
    gpu_upload *upload = &stream->upload;
    if (upload->region_bytes > 0 && stream->strategy->release)
        stream->strategy->release(upload);
    stream->has_begun = false;
    gpu_members_evict(&upload->members);
    if (upload->region_bytes == 0)
        return;
    for (size_t i = 0; i < GPU_RING_REGIONS; i++)
        glDeleteSync(upload->fences[i]);
    glDeleteBuffers(2, (GLuint[]){upload->buffer, upload->appender.buffer});
    /* If the GPU has hung, a leak is safer than freeing what it may yet read. */
    if (!upload->memory_is_shared || gpu_drain(NULL))
        free(upload->memory);
    free(upload->changes.slots);
    free(upload->runs);
    *upload = (gpu_upload){.driver = upload->driver,
                           .members = upload->members,
                           .layout = upload->layout,
                           .vertex_bytes = upload->vertex_bytes,
                           .stats = upload->stats,
                           .offered = upload->offered,
                           .offered_bytes = upload->offered_bytes};
}

static unsigned region_count(const gpu_stream *stream) {
    return stream->strategy->ring ? GPU_RING_REGIONS : 1;
}

static bool send(gpu_stream *stream, trk_error *error) {
    if (!stream->strategy->fused && !gpu_take_changes(&stream->upload, error))
        return false;
    glBindBuffer(GL_ARRAY_BUFFER, stream->upload.buffer);
    return stream->strategy->send(&stream->upload, error);
}

/* Fills every region now, so that the first edits cost no more than later ones. */
static bool replace_storage(gpu_stream *stream, trk_error *error) {
    gpu_upload *upload = &stream->upload;
    bool growing = upload->region_bytes > 0;
    release_storage(stream);
    gpu_members_lay_out(&upload->members, growing);
    stream->generation++;
    size_t bytes =
        upload->offered ? upload->offered_bytes : upload->members.capacity * upload->vertex_bytes;
    upload->region_bytes = gpu_align(bytes, GPU_RANGE_ALIGNMENT);

    glGenBuffers(1, &upload->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, upload->buffer);
    if (!stream->strategy->allocate(upload, error))
        return false;
    for (unsigned i = 0; i < region_count(stream); i++)
        if (!send(stream, error))
            return false;
    upload->drawn = true;
    return true;
}

static bool send_changes(gpu_stream *stream, trk_error *error) {
    gpu_members *members = &stream->upload.members;
    bool sent = gpu_members_fit(members)
                    ? !gpu_members_lag(members, stream->upload.region) || send(stream, error)
                    : replace_storage(stream, error);
    gpu_members_prune(members, region_count(stream));
    return sent;
}

static bool update_mesh(gpu_stream *stream, trk_error *error) {
    gpu_upload *upload = &stream->upload;
    if (stream->has_begun) {
        stream->has_begun = false;
        return stream->strategy->send(upload, error);
    }
    if (stream->strategy->fused && upload->region_bytes > 0) {
        upload->update_pending = true;
        return send(stream, error);
    }
    double start = clock_seconds();
    bool updated = trk_mesh_update(upload->members.items[0].mesh, error);
    upload->stats.generate_seconds += clock_seconds() - start;
    return updated;
}

static void start_frame(gpu_upload *upload) {
    upload->stats = (gpu_upload_stats){0};
    if (upload->members.sole)
        gpu_members_touch(&upload->members, 0);
}

static bool upload_frame(gpu_stream *stream, bool update, trk_error *error) {
    gpu_upload_stats *stats = &stream->upload.stats;
    assert(update ? stream->upload.members.sole : !stream->has_begun);
    double start = clock_seconds();
    if (!stream->has_begun)
        start_frame(&stream->upload);
    bool done = (!update || update_mesh(stream, error)) && send_changes(stream, error);
    if (!done)
        release_storage(stream);
    double seconds = clock_seconds() - start + stats->overlapped_seconds;
    stats->gl_seconds = seconds - stats->generate_seconds - stats->wait_seconds;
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
    gpu_stream_destroy(stream);
    return NULL;
}

void gpu_stream_destroy(gpu_stream *stream) {
    if (!stream)
        return;
    release_storage(stream);
    gpu_members_free(&stream->upload.members);
    free(stream);
}

bool gpu_stream_configure(gpu_stream *stream, const gpu_stream_desc *desc, trk_error *error) {
    gpu_driver *driver = stream->upload.driver;
    const gpu_strategy *strategy = desc->strategy ? desc->strategy : gpu_strategy_default(driver);
    if (!gpu_strategy_check(strategy, driver, error))
        return false;
    assert(!stream->has_begun);
    assert(!stream->upload.members.id_count || stream->upload.members.sole == (desc->mesh != NULL));
    if (desc->mesh && !gpu_members_set(&stream->upload.members, 0, desc->mesh))
        return fail_memory(error);
    release_storage(stream);
    gpu_members members = stream->upload.members;
    members.sole = desc->mesh != NULL;
    stream->strategy = strategy;
    stream->upload = (gpu_upload){.driver = driver,
                                  .members = members,
                                  .layout = desc->layout,
                                  .vertex_bytes = gpu_vertex_bytes(desc->layout)};
    return true;
}

gpu_stream_desc gpu_stream_describe(const gpu_stream *stream) {
    const gpu_members *members = &stream->upload.members;
    return (gpu_stream_desc){members->sole ? members->items[0].mesh : NULL, stream->strategy,
                             stream->upload.layout};
}

bool gpu_stream_set_member(gpu_stream *stream, uint32_t id, trk_mesh *mesh, trk_error *error) {
    assert(!stream->upload.members.sole);
    return gpu_members_set(&stream->upload.members, id, mesh) || fail_memory(error);
}

void gpu_stream_touch(gpu_stream *stream, uint32_t id) {
    gpu_members_touch(&stream->upload.members, id);
}

gpu_placement gpu_stream_placement(const gpu_stream *stream, uint32_t id) {
    const gpu_member *member = &stream->upload.members.items[id];
    return (gpu_placement){member->first_vertex, member->room};
}

uint64_t gpu_stream_generation(const gpu_stream *stream) {
    return stream->generation;
}

size_t gpu_stream_memory(const gpu_stream *stream) {
    const gpu_upload *upload = &stream->upload;
    bool appends_in_place = upload->appender.size > 0 && !upload->appender.buffer;
    return (appends_in_place ? 0 : region_count(stream) * upload->region_bytes) +
           upload->appender.size + upload->memory_bytes + upload->run_capacity * sizeof(gpu_range) +
           upload->members.id_capacity * sizeof(gpu_member) +
           (upload->members.stale_capacity + upload->change_capacity) * sizeof(uint32_t);
}

bool gpu_stream_sync(gpu_stream *stream, trk_error *error) {
    return upload_frame(stream, false, error);
}

bool gpu_stream_update(gpu_stream *stream, trk_error *error) {
    return upload_frame(stream, true, error);
}

void gpu_stream_begin_update(gpu_stream *stream) {
    gpu_upload *upload = &stream->upload;
    assert(upload->members.sole && !stream->has_begun);
    if (!stream->strategy->begin || upload->region_bytes == 0)
        return;
    start_frame(upload);
    upload->update_pending = stream->has_begun = true;
    stream->strategy->begin(upload);
}

void gpu_stream_offer(gpu_stream *stream, const void *vertices, size_t size) {
    gpu_upload *upload = &stream->upload;
    assert(upload->members.id_count == 0 && (!upload->offered || size == upload->offered_bytes));
    upload->offered = vertices;
    upload->offered_bytes = size;
    start_frame(upload);
    if (stream->strategy->begin && upload->region_bytes > 0)
        stream->strategy->begin(upload);
}

bool gpu_stream_deliver(gpu_stream *stream, trk_error *error) {
    bool sent =
        stream->upload.region_bytes > 0 ? send(stream, error) : replace_storage(stream, error);
    if (!sent)
        release_storage(stream);
    return sent;
}

size_t gpu_stream_bind(const gpu_stream *stream) {
    glBindBuffer(GL_ARRAY_BUFFER, stream->upload.buffer);
    return stream->upload.offset;
}

void gpu_stream_set_attributes(const gpu_stream *stream) {
    if (stream->upload.buffer)
        gpu_set_attributes(stream->upload.buffer, stream->upload.offset, stream->upload.layout);
}

gpu_upload_stats gpu_stream_stats(const gpu_stream *stream) {
    return stream->upload.stats;
}
