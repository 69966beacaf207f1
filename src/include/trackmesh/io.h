/* All of libtrackmesh-io, which reads and writes files, and all of libtrackmesh. The rules of
 * base.h hold here too. A file name of "-" is standard input or output. The locale never changes a
 * result. Where a message or a notice says "the option `width`", that is a field here. */
#ifndef TRACKMESH_IO_H
#define TRACKMESH_IO_H

#include <trackmesh/bitmap.h>
#include <trackmesh/formats.h>
#include <trackmesh/read.h>
#include <trackmesh/trackmesh.h>
#include <trackmesh/write.h>

#endif
