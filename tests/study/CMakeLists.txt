# These read the laps through their charts too.
foreach(name IN ITEMS comparison lap)
  trackmesh_test(study_${name} SOURCES test_${name}.c LIBRARIES trackmesh_render)
endforeach()
