/* All of libtrackmesh. Files are read and written by libtrackmesh-io, in <trackmesh/io.h>. */
#ifndef TRACKMESH_TRACKMESH_H
#define TRACKMESH_TRACKMESH_H

#include <trackmesh/base.h>
#include <trackmesh/car.h>
#include <trackmesh/check.h>
#include <trackmesh/emit.h>
#include <trackmesh/ground.h>
#include <trackmesh/host.h>
#include <trackmesh/laps.h>
#include <trackmesh/mesh.h>
#include <trackmesh/meshed.h>
#include <trackmesh/models.h>
#include <trackmesh/parts.h>
#include <trackmesh/patch.h>
#include <trackmesh/path.h>
#include <trackmesh/physics.h>
#include <trackmesh/profile.h>
#include <trackmesh/props.h>
#include <trackmesh/query.h>
#include <trackmesh/shape.h>
#include <trackmesh/sweep.h>
#include <trackmesh/track.h>

#endif
