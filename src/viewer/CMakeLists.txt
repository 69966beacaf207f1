include(${PROJECT_SOURCE_DIR}/third_party/glfw.cmake)
include(${PROJECT_SOURCE_DIR}/third_party/imgui.cmake)

# What needs no window, so that tests can use it without one.
trackmesh_find_sources(windowless edit document live)
trackmesh_layer(editor SOURCES ${windowless} LIBRARIES trackmesh_render trackmesh_io)

trackmesh_find_sources(windowed window ui scene tools files panels)
file(GLOB top_and_cxx CONFIGURE_DEPENDS *.c ui/*.cpp)
trackmesh_layer(viewer SOURCES ${windowed} ${top_and_cxx}
                LIBRARIES trackmesh_editor glfw)
target_link_libraries(trackmesh_viewer PRIVATE trackmesh_imgui)
target_compile_features(trackmesh_viewer PRIVATE cxx_std_17)
target_compile_definitions(trackmesh_viewer PRIVATE GLFW_INCLUDE_NONE)
# A row of a table leaves out what it does not have, such as an action's second key.
target_compile_options(trackmesh_viewer PRIVATE -Wno-missing-field-initializers)
