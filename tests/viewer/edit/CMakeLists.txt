foreach(name IN ITEMS dressing editor followers reshape motion recovery threads user_keys)
  trackmesh_test(viewer_${name} SOURCES test_${name}.c fixture.c ../scratch.c
                 LIBRARIES trackmesh_editor)
endforeach()

trackmesh_window_test(editing)
trackmesh_window_test(dressing_window)
