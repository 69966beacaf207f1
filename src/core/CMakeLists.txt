trackmesh_library(core SOURCES version.c LIBRARIES m Threads::Threads)
