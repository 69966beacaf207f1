/* All of libtrackmesh. Files are read and written by libtrackmesh-io, in <trackmesh/io.h>. */
#ifndef TRACKMESH_TRACKMESH_H
#define TRACKMESH_TRACKMESH_H

#include <trackmesh/base.h>
#include <trackmesh/emit.h>
#include <trackmesh/mesh.h>
#include <trackmesh/path.h>
#include <trackmesh/profile.h>
#include <trackmesh/query.h>
#include <trackmesh/sweep.h>

#endif
