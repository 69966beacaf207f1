foreach(name IN ITEMS document live lap)
  trackmesh_test(viewer_${name} SOURCES test_${name}.c scratch.c LIBRARIES trackmesh_editor)
endforeach()

find_package(X11 REQUIRED)
trackmesh_test(viewer_window SOURCES test_window.c desktop.c scratch.c
               LIBRARIES trackmesh_io X11::X11
               LAUNCHER xvfb-run --auto-servernum "--server-args=-screen 0 1400x900x24")
