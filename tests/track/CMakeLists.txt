foreach(name IN ITEMS check meshed track)
  trackmesh_test(track_${name} SOURCES test_${name}.c LIBRARIES test_io_tracks)
endforeach()
