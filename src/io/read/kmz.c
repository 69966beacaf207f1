/* Reading KMZ: a ZIP archive around a KML file, which is inflated a block at a time and never
 * stored. An archive's directory is at its end, so one that comes through a pipe is gathered first.
 */
#include <zip.h>

#include "base/fail.h"
#include "io/read/reading.h"

extern const read_format tm_format_kml;

static bool fail_zip(zip_error_t *fault, trk_error *error) {
    if (zip_error_code_zip(fault) == ZIP_ER_MEMORY)
        return fail_memory(error);
    return FAIL(error, TRK_ERROR_INPUT, "cannot read the ZIP archive: %s",
                zip_error_strerror(fault));
}

static bool fill_from_member(source *member, trk_error *error) {
    zip_int64_t size = zip_fread(member->member, member->buffer, SOURCE_BLOCK);
    member->size = size > 0 ? (size_t)size : 0;
    return size >= 0 || fail_zip(zip_file_get_error(member->member), error);
}

/* doc.kml by custom, or else the first KML file. */
static zip_int64_t find_member(zip_t *archive) {
    zip_int64_t found = zip_name_locate(archive, "doc.kml", ZIP_FL_NOCASE);
    for (zip_int64_t i = 0; found < 0 && i < zip_get_num_entries(archive, 0); i++) {
        const char *name = zip_get_name(archive, (zip_uint64_t)i, ZIP_FL_ENC_RAW);
        if (name && ends_with(name, ".kml") && !starts_with(name, "__MACOSX/"))
            found = i;
    }
    return found;
}

static bool read_member(reading *from, zip_t *archive) {
    zip_int64_t index = find_member(archive);
    if (index < 0)
        return FAIL(
            from->error, TRK_ERROR_INPUT,
            "it is a ZIP archive with no KML file in it; unpack it, or save a spreadsheet as CSV");
    zip_stat_t status;
    zip_file_t *file = zip_stat_index(archive, (zip_uint64_t)index, 0, &status) == 0
                           ? zip_fopen_index(archive, (zip_uint64_t)index, 0)
                           : NULL;
    if (!file)
        return fail_zip(zip_get_error(archive), from->error);
    source *outer = from->input;
    source member = {.name = outer->name,
                     .total = status.size,
                     .allocator = outer->allocator,
                     .progress = outer->progress,
                     .cancelled = outer->cancelled,
                     .fill = fill_from_member,
                     .member = file};
    from->input = &member;
    bool done = tm_source_start(&member, NULL, from->error) && tm_format_kml.read(from);
    from->input = outer;
    tm_source_close(&member);
    zip_fclose(file);
    return done || FAIL_AT(from->error, "%s", tm_excerpt(status.name ? status.name : "").text);
}

/* Takes the bytes, and frees them whatever the result. */
static bool read_archive(reading *from, zip_source_t *bytes, zip_error_t *fault) {
    zip_t *archive = bytes ? zip_open_from_source(bytes, ZIP_RDONLY, fault) : NULL;
    if (!archive) {
        zip_source_free(bytes);
        return fail_zip(fault, from->error);
    }
    bool done = read_member(from, archive);
    zip_discard(archive);
    return done;
}

static bool read_gathered(reading *from, zip_error_t *fault) {
    source *input = from->input;
    char *bytes = NULL;
    size_t size = 0;
    size_t capacity = 0;
    bool done = true;
    while (done && input->size > 0) {
        done = RESERVE(from->allocator, bytes, capacity, size + input->size) ||
               fail_memory(from->error);
        if (done)
            memcpy(bytes + size, input->bytes, input->size);
        size += input->size;
        done = done && tm_source_advance(input, from->error);
    }
    done = done && read_archive(from, zip_source_buffer_create(bytes, size, 0, fault), fault);
    tm_release(from->allocator, bytes);
    return done;
}

static bool read_kmz(reading *from) {
    const source *input = from->input;
    zip_error_t fault;
    zip_error_init(&fault);
    bool done;
    if (!input->file) {
        size_t size = (size_t)(input->total - input->offset) + input->size;
        done = read_archive(from, zip_source_buffer_create(input->bytes, size, 0, &fault), &fault);
    } else if (input->total > 0 && input->file != stdin) {
        done = read_archive(from, zip_source_file_create(input->name, 0, -1, &fault), &fault);
    } else {
        done = read_gathered(from, &fault);
    }
    zip_error_fini(&fault);
    return done;
}

static bool recognises(const source *input) {
    return input->size >= 4 && memcmp(input->bytes, "PK\3\4", 4) == 0;
}

const read_format tm_format_kmz = {
    .name = "KMZ", .endings = ".kmz", .recognises = recognises, .read = read_kmz};
