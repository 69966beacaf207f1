# The shared core exports only its public functions, so this library has its own platform code.
trackmesh_find_sources(sources . ../track ../platform)
trackmesh_library(io SOURCES ${sources} LIBRARIES trackmesh_core jansson csv expat zip png m Threads::Threads)
