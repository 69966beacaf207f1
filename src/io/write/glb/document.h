/* A glTF 2.0 document while it is put together: each of its lists as JSON text, and its binary
 * data. An item is started with tm_gltf_add, and then printed into its list.
 *
 * The paths' surfaces, which are most of a file, are never held. They are measured for the JSON,
 * and welded again as they are written, at the start of the binary data. */
#ifndef IO_WRITE_GLB_DOCUMENT_H
#define IO_WRITE_GLB_DOCUMENT_H

#include "geom/box.h"
#include "io/write/looks.h"

typedef enum gltf_list {
    GLTF_ROOTS, /* the numbers of the scene's nodes */
    GLTF_NODES,
    GLTF_MESHES,
    GLTF_MATERIALS,
    GLTF_TEXTURES,
    GLTF_IMAGES,
    GLTF_ACCESSORS,
    GLTF_VIEWS,
    GLTF_LIST_COUNT
} gltf_list;

/* From the specification. */
enum { GLTF_VERTICES = 34962, GLTF_INDICES = 34963, GLTF_LINE_STRIP = 3 };

#define COLLIDER_SUFFIX "-colonly" /* Godot makes a static collider of such a node */

typedef struct gltf {
    const writing *to;
    byte_list lists[GLTF_LIST_COUNT];
    size_t counts[GLTF_LIST_COUNT];
    byte_list primitives; /* of the surfaces */
    size_t surface_bytes;
    byte_list binary; /* the rest */
    look_list looks;  /* become the materials, in their order */
    bool scales_textures;
} gltf;

/* A stretch of the binary data. */
typedef struct gltf_view {
    size_t index;
    void *bytes; /* to be filled in before the next view is added */
} gltf_view;

void tm_gltf_init(gltf *doc, const writing *to);
void tm_gltf_free(gltf *doc);

/* Returns the new item's index. */
size_t tm_gltf_add(gltf *doc, gltf_list list);

/* Prints `text` and `suffix` as one JSON string. */
void tm_gltf_print_text(byte_list *list, const char *text, const char *suffix);

/* `target` and `stride` may be 0. Errors: LIMIT, MEMORY. */
bool tm_gltf_add_view(gltf *doc, size_t size, int target, size_t stride, gltf_view *view);

/* The same for one of the surfaces, which has no bytes. These come before all others. */
bool tm_gltf_promise_view(gltf *doc, size_t size, int target, size_t stride, gltf_view *view);

/* Each of these adds an accessor, and returns its index. Positions start each `stride` bytes of the
 * view, and must be filled in, unless their bounds are given. */
size_t tm_gltf_add_floats(gltf *doc, const gltf_view *view, size_t offset, size_t count, int width);
size_t tm_gltf_add_positions(gltf *doc, const gltf_view *view, size_t count, size_t stride);
size_t tm_gltf_add_bounded_positions(gltf *doc, const gltf_view *view, size_t count, box3 bounds);
size_t tm_gltf_add_indices(gltf *doc, const gltf_view *view, size_t count);

/* Starts a node of the scene, which is at `origin` in the track. Its closing brace is the caller's.
 */
byte_list *tm_gltf_start_root(gltf *doc, const char *name, const char *suffix, trk_vec3 origin);

/* Starts a mesh and its list of primitives, which the caller closes. */
size_t tm_gltf_start_mesh(gltf *doc, const char *name, const char *suffix);

/* Floats are too coarse far from zero, so what lies in a box that is far away for its size is
 * given from this point near it. */
trk_vec3 tm_gltf_origin(trk_vec3 min, trk_vec3 max);

typedef struct gltf_path {
    const char *name; /* may point into `unnamed`, so the struct is not to be copied */
    char unnamed[32];
    trk_vec3 origin;
} gltf_path;

void tm_gltf_describe_path(const gltf *doc, size_t index, gltf_path *path);

/* Errors: LIMIT, MEMORY. */
bool tm_gltf_write(gltf *doc);

/* What a track adds, each in a file of its own. */
bool tm_gltf_add_surfaces(gltf *doc);
bool tm_gltf_write_surfaces(gltf *doc, size_t offset); /* of the binary data in the file */
bool tm_gltf_add_colliders(gltf *doc);
bool tm_gltf_add_ground(gltf *doc);
bool tm_gltf_add_materials(gltf *doc);
bool tm_gltf_add_lines(gltf *doc);
bool tm_gltf_add_props(gltf *doc);

#endif
