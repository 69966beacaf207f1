add_library(test_io_tracks STATIC tracks.c)
trackmesh_configure(test_io_tracks)
target_include_directories(test_io_tracks PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_io_tracks PUBLIC trackmesh_io)

foreach(name IN ITEMS cones csv faults geo json kml limits locale loggers misreadings real_tracks
                      receivers rows svg)
  trackmesh_test(io_${name} SOURCES test_${name}.c LIBRARIES test_io_tracks)
endforeach()
trackmesh_needs_data(io_real_tracks test_real_tracks.c)
target_link_libraries(test_io_kml PRIVATE zip) # archives are made by another library than reads them
target_link_options(test_io_faults PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)

add_custom_command(TARGET test_io_locale POST_BUILD
                   COMMAND localedef -i de_DE -f ISO-8859-1 ${CMAKE_CURRENT_BINARY_DIR}/de_DE)
set_tests_properties(io_locale PROPERTIES ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
