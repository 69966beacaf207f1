trackmesh_layer(core SOURCES version.c LIBRARIES m Threads::Threads)
