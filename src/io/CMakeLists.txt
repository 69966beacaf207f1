trackmesh_find_sources(sources . ../track)
trackmesh_library(io SOURCES ${sources} ../platform/file.c
                  LIBRARIES trackmesh_core jansson csv expat minizip png z m Threads::Threads)

# The shared core exports only its public functions, so the shared library has its own copy of the
# core's platform code. The static library uses the core's.
target_sources(trackmesh_io_shared PRIVATE
               $<FILTER:$<TARGET_OBJECTS:trackmesh_core_objects>,INCLUDE,/platform/[^/]*$>)
