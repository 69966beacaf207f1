foreach(name IN ITEMS ground raised)
  trackmesh_test(track_${name} SOURCES test_${name}.c LIBRARIES test_io_tracks)
endforeach()
