foreach(name IN ITEMS fit steps formats)
  trackmesh_test(shape_${name} SOURCES test_${name}.c LIBRARIES test_logs)
endforeach()
