add_library(fuzz_reader STATIC reader.c)
trackmesh_configure(fuzz_reader)
target_include_directories(fuzz_reader PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(fuzz_reader PUBLIC trackmesh_io)

foreach(format IN ITEMS csv json)
  trackmesh_fuzzer(${format} SOURCES fuzz_${format}.c LIBRARIES fuzz_reader
                   SEEDS ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${format})
endforeach()

# Each is a folder of seeds, and the ending of a name. Any unknown ending means CSV.
foreach(format IN ITEMS cones gpx kml kmz nmea svg vbo)
  trackmesh_fuzzer(${format} SOURCES fuzz_file.c LIBRARIES fuzz_reader
                   SEEDS ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${format})
  target_compile_definitions(fuzz_${format} PRIVATE FILE_NAME="input.${format}")
endforeach()

trackmesh_fuzzer(splices SOURCES fuzz_splices.c LIBRARIES trackmesh_core
                 SEEDS ${CMAKE_CURRENT_SOURCE_DIR}/seeds/splices)
