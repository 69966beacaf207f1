trackmesh_test(viewer_editor SOURCES test_editor.c ../scratch.c LIBRARIES trackmesh_editor)
trackmesh_window_test(editing)
