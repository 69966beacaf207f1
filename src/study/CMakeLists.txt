trackmesh_find_sources(sources .)
trackmesh_layer(study SOURCES ${sources} LIBRARIES trackmesh_io)
