include(${PROJECT_SOURCE_DIR}/third_party/glad.cmake)
find_package(OpenGL REQUIRED COMPONENTS EGL)

file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
add_custom_command(
  OUTPUT shader_files.c
  COMMAND ${CMAKE_COMMAND} -DSHADERS=${PROJECT_SOURCE_DIR}/shaders -DOUTPUT=shader_files.c
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_shaders.cmake
  DEPENDS ${shaders} embed_shaders.cmake
  COMMENT "Embedding the shaders"
  VERBATIM)

trackmesh_layer(gpu
  SOURCES driver.c headless.c shader.c shader_files.c
  LIBRARIES trackmesh_core trackmesh_glad OpenGL::EGL)
