foreach(name IN ITEMS driving junctions networks parts props)
  trackmesh_test(track_${name} SOURCES test_${name}.c LIBRARIES test_io_tracks)
endforeach()
