/* Reading the KML files of an archive, which may link to each other. */
#ifndef IO_READ_KML_H
#define IO_READ_KML_H

#include "io/read/reading.h"

/* What some documents hold besides paths. Starts as zeros. */
typedef struct kml_extras {
    char **links;
    size_t link_count, link_capacity;
    size_t followed; /* links that were read */
    size_t points, clamped;
} kml_extras;

/* Reads one document from the reading's input. */
bool tm_read_kml_document(reading *from, kml_extras *extras);

/* After the last one, whatever its result: tells what was left out, and releases the links. */
bool tm_finish_kml(reading *from, kml_extras *extras, bool were_read);

#endif
