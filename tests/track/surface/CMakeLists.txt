foreach(name IN ITEMS junctions parts props)
  trackmesh_test(track_${name} SOURCES test_${name}.c LIBRARIES test_io_tracks)
endforeach()
