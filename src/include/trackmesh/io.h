/* All of libtrackmesh-io: tracks, the files that hold them, and checks of both. The rules of base.h
 * hold here too. A file name of "-" is standard input or output. The locale never changes a result.
 * Messages and notices may name the program's option, such as --width, for a field here. */
#ifndef TRACKMESH_IO_H
#define TRACKMESH_IO_H

#include <trackmesh/check.h>
#include <trackmesh/laps.h>
#include <trackmesh/meshed.h>
#include <trackmesh/parts.h>
#include <trackmesh/patch.h>
#include <trackmesh/physics.h>
#include <trackmesh/props.h>
#include <trackmesh/read.h>
#include <trackmesh/shape.h>
#include <trackmesh/track.h>
#include <trackmesh/write.h>

#endif
