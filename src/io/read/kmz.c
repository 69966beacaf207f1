/* Reading KMZ: a ZIP archive around a KML file, which is inflated a block at a time and never
 * stored. An archive's directory is at its end, so one that comes through a pipe is gathered first.
 * The library is minizip, which can be linked statically wherever zlib can. */
#include <errno.h>
#include <minizip/unzip.h>
#include <strings.h>

#include "base/fail.h"
#include "io/read/kml.h"
#include "platform/file.h"

enum { NAME_SIZE = 1024, ENCRYPTED = 1 };

static bool fail_zip(const char *reason, trk_error *error) {
    return FAIL(error, TRK_ERROR_INPUT, "cannot read the ZIP archive: %s", reason);
}

static bool fail_status(int status, trk_error *error) {
    if (status == Z_MEM_ERROR || status == UNZ_INTERNALERROR)
        return fail_memory(error);
    return fail_zip(status == UNZ_CRCERROR ? "a checksum is wrong" : "it is damaged", error);
}

/* Closing a member is what compares its checksum. */
static bool fill_from_member(source *member, trk_error *error) {
    member->size = 0;
    if (!member->member)
        return true;
    int status = unzReadCurrentFile(member->member, member->buffer, SOURCE_BLOCK);
    if (status >= 0)
        member->size = (size_t)status;
    if (status >= 0 && status < SOURCE_BLOCK) {
        bool whole = member->offset + member->size == member->total;
        status = whole ? unzCloseCurrentFile(member->member) : UNZ_BADZIPFILE;
        member->member = NULL;
    }
    return status >= 0 || fail_status(status, error);
}

static int describe_member(unzFile archive, unz_file_info64 *info, char name[NAME_SIZE]) {
    name[0] = name[NAME_SIZE - 1] = '\0';
    return unzGetCurrentFileInfo64(archive, info, name, NAME_SIZE - 1, NULL, 0, NULL, 0);
}

/* Goes to doc.kml by custom, or else to the first KML file. */
static int find_member(unzFile archive) {
    unz64_file_pos first = {0};
    bool found = false;
    int status = unzGoToFirstFile(archive);
    for (; status == UNZ_OK; status = unzGoToNextFile(archive)) {
        char name[NAME_SIZE];
        status = describe_member(archive, NULL, name);
        if (status != UNZ_OK || strcasecmp(name, "doc.kml") == 0)
            return status;
        if (!found && ends_with(name, ".kml") && !starts_with(name, "__MACOSX/"))
            found = unzGetFilePos64(archive, &first) == UNZ_OK;
    }
    return found ? unzGoToFilePos64(archive, &first) : status;
}

static bool open_member(unzFile archive, unz_file_info64 *info, char name[NAME_SIZE],
                        trk_error *error) {
    int status = describe_member(archive, info, name);
    if (status != UNZ_OK)
        return fail_status(status, error);
    if (info->flag & ENCRYPTED)
        return fail_zip("it needs a password", error);
    if (info->compression_method != 0 && info->compression_method != Z_DEFLATED)
        return fail_zip("it is packed by another method than deflate", error);
    status = unzOpenCurrentFile(archive);
    return status == UNZ_OK || fail_status(status, error);
}

/* The one that the archive is at. */
static bool read_member(reading *from, unzFile archive, kml_extras *extras, char name[NAME_SIZE]) {
    unz_file_info64 info;
    if (!open_member(archive, &info, name, from->error))
        return false;
    source *outer = from->input;
    source member = {.name = outer->name,
                     .total = info.uncompressed_size,
                     .allocator = outer->allocator,
                     .progress = outer->progress,
                     .cancelled = outer->cancelled,
                     .fill = fill_from_member,
                     .member = archive};
    from->input = &member;
    bool done = tm_source_start(&member, NULL, from->error) && tm_read_kml_document(from, extras);
    from->input = outer;
    tm_source_close(&member);
    return done || FAIL_AT(from->error, "%s", tm_excerpt(name).text);
}

/* The main document, and once each, those within the archive that it leads to. */
static bool read_members(reading *from, unzFile archive) {
    enum { ANY_CASE = 2 };
    int status = find_member(archive);
    if (status == UNZ_END_OF_LIST_OF_FILE)
        return FAIL(
            from->error, TRK_ERROR_INPUT,
            "it is a ZIP archive with no KML file in it; unpack it, or save a spreadsheet as CSV");
    if (status != UNZ_OK)
        return fail_status(status, from->error);
    kml_extras extras = {0};
    char main_name[NAME_SIZE], name[NAME_SIZE];
    bool done = read_member(from, archive, &extras, main_name);
    for (size_t i = 0; done && i < extras.link_count; i++) {
        bool is_main = strcasecmp(extras.links[i], main_name) == 0;
        bool is_within = is_main || unzLocateFile(archive, extras.links[i], ANY_CASE) == UNZ_OK;
        extras.followed += is_within;
        done = is_main || !is_within || read_member(from, archive, &extras, name);
    }
    return tm_finish_kml(from, &extras, done);
}

/* minizip borrows a stream that is open already, in place of opening a file by its name. */
static void *lend_stream(void *stream, const void *name, int mode) {
    (void)name, (void)mode;
    return stream;
}

static int keep_stream(void *context, void *stream) {
    (void)context, (void)stream;
    return 0;
}

static bool read_stream(reading *from, FILE *stream) {
    zlib_filefunc64_def functions;
    fill_fopen64_filefunc(&functions);
    functions.zopen64_file = lend_stream;
    functions.zclose_file = keep_stream;
    functions.opaque = stream;
    errno = 0;
    unzFile archive = unzOpen2_64("", &functions);
    if (!archive)
        return errno == ENOMEM ? fail_memory(from->error)
                               : fail_zip("it is damaged or cut short", from->error);
    bool done = read_members(from, archive);
    unzClose(archive);
    return done;
}

static bool read_bytes(reading *from, const char *bytes, size_t size) {
    if (size == 0)
        return fail_zip("it is empty", from->error);
    FILE *stream = tm_open_memory(bytes, size);
    if (!stream)
        return fail_memory(from->error);
    bool done = read_stream(from, stream);
    fclose(stream);
    return done;
}

static bool read_gathered(reading *from) {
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
    done = done && read_bytes(from, bytes, size);
    tm_release(from->allocator, bytes);
    return done;
}

static bool read_kmz(reading *from) {
    const source *input = from->input;
    if (!input->file)
        return read_bytes(from, input->bytes, (size_t)(input->total - input->offset) + input->size);
    return input->total > 0 && input->file != stdin ? read_stream(from, input->file)
                                                    : read_gathered(from);
}

static bool recognises(const source *input) {
    return input->size >= 4 && memcmp(input->bytes, "PK\3\4", 4) == 0;
}

const format_reader tm_kmz_reader = {.recognises = recognises, .read = read_kmz};
