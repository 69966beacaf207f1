foreach(name IN ITEMS export games ground threads track_json user_keys write_file)
  trackmesh_test(io_${name} SOURCES test_${name}.c LIBRARIES test_io_tracks)
endforeach()
target_link_options(test_io_write_file PRIVATE LINKER:--wrap=access)
target_link_libraries(test_io_games PRIVATE png)
target_link_libraries(test_io_ground PRIVATE png)
if(NOT CMAKE_CROSSCOMPILING) # GEOS judges it
  trackmesh_test(io_geojson SOURCES test_geojson.c LIBRARIES test_io_tracks geos_c)
endif()
