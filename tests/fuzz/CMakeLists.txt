foreach(format IN ITEMS csv json gpx)
  trackmesh_fuzzer(${format} SOURCES fuzz_${format}.c reader.c LIBRARIES trackmesh_io
                   SEEDS ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${format})
endforeach()

trackmesh_fuzzer(splices SOURCES fuzz_splices.c LIBRARIES trackmesh_core
                 SEEDS ${CMAKE_CURRENT_SOURCE_DIR}/seeds/splices)
