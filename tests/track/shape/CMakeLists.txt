foreach(name IN ITEMS fit steps)
  trackmesh_test(shape_${name} SOURCES test_${name}.c LIBRARIES test_logs)
endforeach()
