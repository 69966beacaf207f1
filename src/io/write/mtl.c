#include "io/write/mtl.h"

#include "base/fail.h"
#include "geom/hash.h"
#include "platform/file.h"
#include "track/text.h"

#define EXTENSION ".obj"
#define FIRST_LINE "# trackmesh\n"
#define PICTURE_KEY "map_Kd "

typedef struct library {
    const writing *to;
    const look_list *looks;
} library;

static bool has_library(const writing *to) {
    return to->file && ends_with(to->file, EXTENSION);
}

/* A look's picture, or the MTL file for NULL. Readers differ over spaces and the like in these
 * names, so there are none. A hash keeps a name that had some apart from one that had not. */
static byte_list name_beside(const writing *to, const look *pictured) {
    const char *own = base_name(to->file);
    byte_list name = {.allocator = to->allocator};
    tm_bytes_print(&name, "%.*s", (int)(own - to->file), to->file);
    bool has_changed = false;
    for (const char *c = own; c < own + strlen(own) - strlen(EXTENSION); c++) {
        char plain = (char)(c == own && *c == '-' ? '_' : made_plain(*c));
        has_changed |= plain != *c;
        tm_bytes_print(&name, "%c", plain);
    }
    if (has_changed)
        tm_bytes_print(&name, ".%08x", (unsigned)hash_text(0, own));
    if (pictured)
        tm_bytes_print(&name, "-");
    for (const char *c = pictured ? pictured->name : ""; *c; c++)
        tm_bytes_print(&name, "%c", made_plain(*c));
    tm_bytes_print(&name, ".%s", !pictured ? "mtl" : pictured->is_jpeg ? "jpg" : "png");
    return name;
}

static bool print_name_beside(FILE *stream, const writing *to, const look *pictured) {
    byte_list name = name_beside(to, pictured);
    if (!name.failed)
        fprintf(stream, "%s\n", base_name(name.items));
    tm_bytes_free(&name);
    return !name.failed || fail_memory(to->error);
}

bool tm_mtl_print_library(const writing *to) {
    if (!has_library(to))
        return true;
    fputs("mtllib ", to->stream);
    return print_name_beside(to->stream, to, NULL);
}

void tm_mtl_print_name(FILE *stream, const look *named) {
    for (const char *c = named->name; *c; c++)
        fputc(made_plain(*c), stream);
    fputc('\n', stream);
}

static bool print_library(FILE *stream, void *context, trk_error *error) {
    const library *job = context;
    (void)error;
    fputs(FIRST_LINE, stream);
    for (const look *each = job->looks->items; each < job->looks->items + job->looks->count;
         each++) {
        /* Some readers multiply the picture by Kd, and others replace it. */
        trk_vec3 colour = each->picture.size ? (trk_vec3){1, 1, 1} : linear_colour(each->material);
        fputs("\nnewmtl ", stream);
        tm_mtl_print_name(stream, each);
        /* Godot takes the share of metal from whichever of Ns and Ks comes last. */
        fprintf(stream, "Kd %.4f %.4f %.4f\n%sillum 2\n", colour.x, colour.y, colour.z,
                each->material->metal ? "Ns 360\nKs 0.5 0.5 0.5\n" : "Ns 10\nKs 0.04 0.04 0.04\n");
        if (each->picture.size == 0)
            continue;
        fputs(PICTURE_KEY, stream);
        if (!print_name_beside(stream, job->to, each))
            return false;
    }
    return true;
}

static bool print_picture(FILE *stream, void *context, trk_error *error) {
    const byte_list *picture = context;
    (void)error;
    fwrite(picture->items, 1, picture->size, stream);
    return true;
}

/* A texture may already be where its copy would go. */
static bool is_in_place(const look *pictured, const char *name) {
    if (!pictured || !pictured->material->texture)
        return false;
    file_facts texture = tm_file_facts(pictured->material->texture), copy = tm_file_facts(name);
    return is_same_inode(&texture, &copy);
}

/* Whether an export wrote the MTL file, and with it the picture, unless that is NULL. */
static bool was_exported(const char *library_file, const char *picture_file) {
    char line[PATH_MAX], wanted[PATH_MAX];
    FILE *stream = is_special_file(library_file) ? NULL : tm_open_to_read(library_file);
    if (!stream)
        return false;
    bool is_found = fgets(line, sizeof line, stream) && strcmp(line, FIRST_LINE) == 0;
    if (is_found && picture_file) {
        snprintf(wanted, sizeof wanted, " %s\n", base_name(picture_file));
        for (is_found = false; !is_found && fgets(line, sizeof line, stream);)
            is_found = starts_with(line, PICTURE_KEY) && ends_with(line, wanted);
    }
    fclose(stream);
    return is_found;
}

static bool holds_picture(const char *file, const byte_list *picture) {
    FILE *stream = tm_file_facts(file).size == picture->size ? tm_open_to_read(file) : NULL;
    if (!stream)
        return false;
    size_t same = 0;
    while (same < picture->size && getc(stream) == (unsigned char)picture->items[same])
        same++;
    fclose(stream);
    return same == picture->size;
}

/* The user has named the OBJ file alone, so nothing else of theirs may be lost. */
static bool may_replace(const writing *to, const look *pictured, const char *file,
                        const char *library_file) {
    if (!tm_may_export(to, file))
        return false;
    if (!file_exists(file) || was_exported(library_file, pictured ? file : NULL) ||
        (pictured ? holds_picture(file, &pictured->picture) : file_exists(to->file)))
        return true;
    return FAIL(to->error, TRK_ERROR_INPUT,
                "%s would be replaced, and is not from an earlier export; move it, or choose "
                "another name",
                file);
}

static bool may_write_beside(const writing *to, const look *pictured) {
    byte_list name = name_beside(to, pictured), library_name = name_beside(to, NULL);
    bool may = name.failed || library_name.failed
                   ? fail_memory(to->error)
                   : is_in_place(pictured, name.items) ||
                         may_replace(to, pictured, name.items, library_name.items);
    tm_bytes_free(&name);
    tm_bytes_free(&library_name);
    return may;
}

static bool write_beside(const writing *to, const look *pictured, trk_writer *writer,
                         void *context) {
    byte_list name = name_beside(to, pictured);
    bool done = name.failed ? fail_memory(to->error)
                            : is_in_place(pictured, name.items) ||
                                  trk_write_file(name.items, writer, context, to->error);
    tm_bytes_free(&name);
    return done;
}

bool tm_mtl_write(const writing *to, const look_list *looks) {
    if (!has_library(to))
        return true;
    for (look *each = looks->items; each < looks->items + looks->count; each++)
        if (each->picture.size > 0 && !may_write_beside(to, each))
            return false;
    if (!may_write_beside(to, NULL))
        return false;
    for (look *each = looks->items; each < looks->items + looks->count; each++)
        if (each->picture.size > 0 && !write_beside(to, each, print_picture, &each->picture))
            return false;
    return write_beside(to, NULL, print_library, &(library){to, looks});
}
