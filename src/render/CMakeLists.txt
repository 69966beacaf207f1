include(${PROJECT_SOURCE_DIR}/third_party/drawing.cmake)

trackmesh_layer(render
  SOURCES batch.c camera.c colouring.c demo.c drawable.c frame.c frustum.c image.c lap.c legend.c
          offscreen.c overlay.c pattern.c pen.c pick.c scene.c survey.c values.c
  LIBRARIES trackmesh_gpu trackmesh_io PNG::PNG Freetype::Freetype)
target_include_directories(trackmesh_render SYSTEM PRIVATE ${CGLM_INCLUDE_DIR})
target_compile_definitions(trackmesh_render PRIVATE LEGEND_FONT="${TRACKMESH_FONT}")
