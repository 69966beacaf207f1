/* The formats of files that are read and written. Part of libtrackmesh-io. */
#ifndef TRACKMESH_FORMATS_H
#define TRACKMESH_FORMATS_H

#include <trackmesh/base.h>

typedef enum trk_format_trait {
    TRK_FORMAT_READ = 1 << 0,
    TRK_FORMAT_WRITTEN = 1 << 1,
    TRK_FORMAT_GROWS = 1 << 2, /* trk_rows reads it while it arrives */
    /* Which fields of trk_write_desc it heeds. */
    TRK_FORMAT_STEPPED = 1 << 3,   /* step */
    TRK_FORMAT_TRIANGLES = 1 << 4, /* z_up and tile */
    TRK_FORMAT_SCENE = 1 << 5,     /* collider and lines */
    TRK_FORMAT_COLUMNS = 1 << 6    /* keep_origin and keep_channels */
} trk_format_trait;

typedef struct trk_format {
    const char *name;   /* for trk_write_desc, such as "geojson" */
    const char *title;  /* for people: "GeoJSON" */
    const char *ending; /* of the files that are written: ".geojson"; NULL if none are */
    unsigned traits;
} trk_format;

/* Each call counts only the formats that have all of these `traits`. */

/* NULL past the last. */
TRK_API const trk_format *trk_format_at(unsigned traits, size_t index);

/* The format of this name or, if that is NULL, the one that the file's name ends for; or NULL. */
TRK_API const trk_format *trk_format_find(unsigned traits, const char *name, const char *file);

typedef struct trk_format_lists {
    char names[128], titles[128], endings[128]; /* as in "obj, glb or csv" */
} trk_format_lists;

TRK_API trk_format_lists trk_formats_listed(unsigned traits);

#endif
