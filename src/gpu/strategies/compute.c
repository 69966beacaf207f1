/* The changed chunks' sections are uploaded, and shaders/emit.comp expands them into vertices.
 *
 * A storage block may be as small as 16 MB, so one dispatch serves a batch of one mesh's slots. Its
 * job is a job_header, the profile's columns, a job_chunk for each work group, and then the
 * sections. */
#include <string.h>
#include <trackmesh/sweep.h>

#include "gpu/shader.h"
#include "gpu/upload/upload.h"
#include "platform/clock.h"

enum { JOB_BINDING, VERTEX_BINDING };
enum { WORD = sizeof(uint32_t), START_CAP = 1, END_CAP = 2 };
enum { COPY_GROUP_BYTES = 4096 }; /* as in shaders/copy.comp */

typedef struct job_header {
    uint32_t column_count;
    uint32_t first_chunk; /* in words of the job; no columns come before it for a ribbon */
    float lattice_step;
} job_header;

typedef struct job_chunk {
    uint32_t first_vertex;  /* in words of the bound range of the vertex buffer */
    uint32_t first_section; /* in words of the job */
    uint32_t section_count;
    uint32_t caps;
    float v_scale; /* for the packed layout */
} job_chunk;

typedef struct batch {
    const trk_mesh *mesh;
    size_t first, end; /* among the runs */
    size_t chunk_count, section_count;
    size_t range_start, range_end; /* of the vertex buffer, in bytes */
} batch;

static size_t column_bytes(const trk_mesh *mesh) {
    return trk_mesh_columns(mesh) ? trk_mesh_describe(mesh).column_count * sizeof(trk_column) : 0;
}

static size_t job_bytes(const trk_mesh *mesh, size_t chunk_count, size_t section_count) {
    size_t floats = trk_mesh_columns(mesh) ? TRK_PROFILE_SECTION_FLOATS : TRK_RIBBON_SECTION_FLOATS;
    return sizeof(job_header) + column_bytes(mesh) + chunk_count * sizeof(job_chunk) +
           section_count * floats * sizeof(float);
}

static GLuint *program_of(const gpu_upload *upload) {
    return &upload->driver->emit_programs[upload->offered ? GPU_COPY_PROGRAM : upload->layout];
}

static bool allocate(gpu_upload *upload, trk_error *error) {
    GLuint *program = program_of(upload);
    gpu_program_desc desc = {.compute = upload->offered ? "copy.comp" : "emit.comp",
                             .defines =
                                 upload->layout == TRK_LAYOUT_PACKED ? "#define PACKED" : NULL};
    if (!*program)
        *program = gpu_program_build(&desc, error);

    return *program &&
           gpu_specify(upload, GL_ARRAY_BUFFER, upload->region_bytes, NULL, GL_DYNAMIC_COPY,
                       error) &&
           gpu_create_appender(upload, gpu_batch_bytes(upload), error);
}

static trk_chunk chunk_of(const gpu_range *run, size_t index) {
    trk_chunk chunk;
    trk_mesh_chunk(run->mesh, (uint32_t)(run->first_slot + index), &chunk);
    return chunk;
}

static bool next_batch(const gpu_upload *upload, batch *work) {
    if (work->end == upload->run_count)
        return false;
    const gpu_range *first = &upload->runs[work->end];
    *work = (batch){.mesh = first->mesh,
                    .first = work->end,
                    .end = work->end,
                    .range_start = first->offset - first->offset % GPU_RANGE_ALIGNMENT};
    for (; work->end < upload->run_count; work->end++) {
        const gpu_range *run = &upload->runs[work->end];
        if (run->mesh != work->mesh || run->offset + run->size - first->offset > GPU_BATCH_BYTES)
            break;
        for (size_t i = 0; i < run->slot_count; i++)
            work->section_count += chunk_of(run, i).section_count;
        work->chunk_count += run->slot_count;
        work->range_end = run->offset + run->size;
    }
    return true;
}

static void write_job(const gpu_upload *upload, const batch *work, char *job) {
    const trk_mesh *mesh = work->mesh;
    trk_mesh_info info = trk_mesh_describe(mesh);
    size_t first_chunk = sizeof(job_header) + column_bytes(mesh);
    *(job_header *)job =
        (job_header){info.column_count, (uint32_t)(first_chunk / WORD), (float)info.lattice_step};
    if (trk_mesh_columns(mesh))
        memcpy(job + sizeof(job_header), trk_mesh_columns(mesh), column_bytes(mesh));

    job_chunk *entry = (job_chunk *)(job + first_chunk);
    size_t word = job_bytes(mesh, work->chunk_count, 0) / WORD;
    size_t slot_bytes = info.slot_vertices * upload->vertex_bytes;
    for (const gpu_range *run = upload->runs + work->first; run < upload->runs + work->end; run++) {
        for (size_t i = 0; i < run->slot_count; i++) {
            trk_chunk chunk = chunk_of(run, i);
            *entry++ = (job_chunk){
                .first_vertex =
                    (uint32_t)((run->offset + i * slot_bytes - work->range_start) / WORD),
                .first_section = (uint32_t)word,
                .section_count = chunk.section_count,
                .caps = (chunk.start_cap ? START_CAP : 0U) | (chunk.end_cap ? END_CAP : 0U),
                .v_scale = chunk.length > 0 ? (float)(TRK_PACKED_V_SCALE / chunk.length) : 0};
            word +=
                trk_mesh_emit_sections(mesh, (uint32_t)(run->first_slot + i), (float *)job + word);
        }
    }
}

/* Runs the job that was appended last, into a range of the vertex buffer. */
static bool run_job(gpu_upload *upload, size_t start, size_t end, size_t groups, trk_error *error) {
    const gpu_appender *jobs = &upload->appender;
    upload->stats.bytes += jobs->end - jobs->start;
    if (!gpu_unmap(GL_COPY_READ_BUFFER, error))
        return false;
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, JOB_BINDING, jobs->buffer, (GLintptr)jobs->start,
                      (GLsizeiptr)(jobs->end - jobs->start));
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, VERTEX_BINDING, upload->buffer, (GLintptr)start,
                      (GLsizeiptr)(end - start));
    glDispatchCompute((GLuint)groups, 1, 1);
    return true;
}

static bool expand(gpu_upload *upload, const batch *work, trk_error *error) {
    size_t size = job_bytes(work->mesh, work->chunk_count, work->section_count);
    char *job = gpu_append(upload, GL_COPY_READ_BUFFER, size, error);
    if (!job)
        return false;
    double start = clock_seconds();
    write_job(upload, work, job);
    upload->stats.generate_seconds += clock_seconds() - start;
    return run_job(upload, work->range_start, work->range_end, work->chunk_count, error);
}

/* Offered vertices have no sections, so they are the job themselves. */
static bool copy(gpu_upload *upload, const gpu_range *run, trk_error *error) {
    char *job = gpu_append(upload, GL_COPY_READ_BUFFER, run->size, error);
    if (!job)
        return false;
    gpu_emit_run(upload, run, job, true);
    return run_job(upload, run->offset, run->offset + run->size,
                   gpu_align(run->size, COPY_GROUP_BYTES) / COPY_GROUP_BYTES, error);
}

static bool send(gpu_upload *upload, trk_error *error) {
    glUseProgram(*program_of(upload));
    glBindBuffer(GL_COPY_READ_BUFFER, upload->appender.buffer);
    /* The shader's writes must not overtake earlier draws or dispatches, nor later draws them. */
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    for (size_t i = 0; upload->offered && i < upload->run_count; i++)
        if (!copy(upload, &upload->runs[i], error))
            return false;
    for (batch work = {0}; !upload->offered && next_batch(upload, &work);)
        if (!expand(upload, &work, error))
            return false;
    glMemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT);
    return true;
}

const gpu_strategy gpu_compute = {
    .name = "compute",
    .calls = "glDispatchCompute into the vertex buffer, between two glMemoryBarrier calls",
    .need = GPU_NEEDS_COMPUTE,
    .approximate = true,
    .allocate = allocate,
    .send = send};
