include(${PROJECT_SOURCE_DIR}/third_party/glfw.cmake)
include(${PROJECT_SOURCE_DIR}/third_party/imgui.cmake)

# What needs no window.
trackmesh_find_sources(edit_sources edit)
trackmesh_layer(editor
  SOURCES document.c live.c model.c replay.c series.c source.c ${edit_sources}
  LIBRARIES trackmesh_render trackmesh_io)

trackmesh_layer(viewer
  SOURCES actions.c browser.c chart.c dialogs.c files.c knots.c layout.c messages.c meters.c
          overlay.c pointer.c sidebar.c ui.cpp updates.c viewer.c window.c
  LIBRARIES trackmesh_editor glfw PkgConfig::imgui)
target_compile_features(trackmesh_viewer PRIVATE cxx_std_17)
target_compile_definitions(trackmesh_viewer PRIVATE GLFW_INCLUDE_NONE FONT_FILE="${TRACKMESH_FONT}")
