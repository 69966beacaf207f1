# The part that only the program needs. Each library lists its own.
set(sources output.c)
trackmesh_platform_sources(sources machine process stream)
trackmesh_layer(platform SOURCES ${sources} LIBRARIES trackmesh_io ${CMAKE_DL_LIBS})
