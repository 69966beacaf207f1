foreach(name IN ITEMS export track_json write_file)
  trackmesh_test(io_${name} SOURCES test_${name}.c LIBRARIES test_io_tracks)
endforeach()
target_link_options(test_io_write_file PRIVATE LINKER:--wrap=access)
