foreach(name IN ITEMS document live race study)
  trackmesh_test(viewer_${name} SOURCES test_${name}.c scratch.c LIBRARIES trackmesh_editor)
endforeach()

find_package(X11 REQUIRED)
trackmesh_layer(test_desktop SOURCES desktop.c routines.c scratch.c LIBRARIES trackmesh_io X11::X11)
target_include_directories(trackmesh_test_desktop PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(trackmesh_test_desktop PRIVATE PROGRAM="${PROJECT_BINARY_DIR}/trackmesh")

# trackmesh_window_test(NAME) makes a test of test_NAME.c, which gets an X server of its own.
function(trackmesh_window_test name)
  trackmesh_test(viewer_${name} SOURCES test_${name}.c LIBRARIES trackmesh_test_desktop
                 LAUNCHER xvfb-run --auto-servernum "--server-args=-screen 0 1400x900x24")
endfunction()

foreach(name IN ITEMS window laps_window live_window threads_window)
  trackmesh_window_test(${name})
endforeach()

trackmesh_shell_test(viewer_wayland test_wayland.sh)
