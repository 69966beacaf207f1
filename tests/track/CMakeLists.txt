foreach(name IN ITEMS car check meetings meshed models physics track triangulation)
  trackmesh_test(track_${name} SOURCES test_${name}.c LIBRARIES test_io_tracks)
endforeach()
