include(${PROJECT_SOURCE_DIR}/third_party/drawing.cmake)

trackmesh_find_sources(sources .)
trackmesh_layer(render SOURCES ${sources}
  LIBRARIES trackmesh_gpu trackmesh_study PNG::PNG Freetype::Freetype trackmesh_font)
target_include_directories(trackmesh_render SYSTEM PRIVATE ${CGLM_INCLUDE_DIR})
