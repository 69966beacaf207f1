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
  SOURCES buffers.c changes.c driver.c emit.c headless.c layout.c members.c names.c probe.c reference.c ring.c
          shader.c shader_files.c strategies.c stream.c verify.c workloads.c
          strategies/buffer_data.c strategies/compute.c strategies/map_append.c
          strategies/map_invalidate.c strategies/map_ring.c strategies/orphan.c
          strategies/persistent.c strategies/persistent_flush.c strategies/pinned.c
          strategies/staging.c strategies/sub_data.c
  LIBRARIES trackmesh_core trackmesh_glad OpenGL::EGL)

if(TRACKMESH_SANITIZE MATCHES "address|leak")
  # Nothing refers to its symbols, so it cannot come from an archive.
  add_library(trackmesh_mesa_leaks OBJECT mesa_leaks.c)
  trackmesh_configure(trackmesh_mesa_leaks)
  target_link_libraries(trackmesh_gpu INTERFACE $<TARGET_OBJECTS:trackmesh_mesa_leaks>)
  add_dependencies(trackmesh_gpu trackmesh_mesa_leaks)
endif()
