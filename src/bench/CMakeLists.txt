trackmesh_layer(bench
  SOURCES benchmark.c results.c timing.c
  LIBRARIES trackmesh_core)
