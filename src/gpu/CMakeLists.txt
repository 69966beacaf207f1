include(${PROJECT_SOURCE_DIR}/third_party/glad.cmake)
include(${PROJECT_SOURCE_DIR}/third_party/glfw.cmake)
option(TRACKMESH_EGL "Use EGL, if it is found, for OpenGL without a display" ON)
if(TRACKMESH_EGL)
  find_package(OpenGL QUIET COMPONENTS EGL)
endif()

file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
add_custom_command(
  OUTPUT shader_files.c
  COMMAND ${CMAKE_COMMAND} -DSHADERS=${PROJECT_SOURCE_DIR}/shaders -DOUTPUT=shader_files.c
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_shaders.cmake
  DEPENDS ${shaders} embed_shaders.cmake
  COMMENT "Embedding the shaders"
  VERBATIM)

trackmesh_find_sources(sources .)
list(FILTER sources EXCLUDE REGEX "/context/(egl|no_egl|mesa_leaks)\\.c$")
trackmesh_layer(gpu SOURCES ${sources} ${CMAKE_CURRENT_BINARY_DIR}/shader_files.c
                LIBRARIES trackmesh_core trackmesh_platform trackmesh_glad glfw Threads::Threads)
target_compile_definitions(trackmesh_gpu PRIVATE GLFW_INCLUDE_NONE)

if(TRACKMESH_EGL AND OpenGL_EGL_FOUND)
  target_sources(trackmesh_gpu PRIVATE context/egl.c)
  target_link_libraries(trackmesh_gpu PUBLIC OpenGL::EGL)
  set_target_properties(trackmesh_gpu PROPERTIES HAS_EGL ON)
else()
  message(STATUS "Building without EGL: render, verify and bench will need a display")
  target_sources(trackmesh_gpu PRIVATE context/no_egl.c)
endif()

if(TRACKMESH_SANITIZE MATCHES "address|leak")
  # Nothing refers to its symbols, so it cannot come from an archive.
  add_library(trackmesh_mesa_leaks OBJECT context/mesa_leaks.c)
  trackmesh_configure(trackmesh_mesa_leaks)
  target_link_libraries(trackmesh_gpu INTERFACE $<TARGET_OBJECTS:trackmesh_mesa_leaks>)
  add_dependencies(trackmesh_gpu trackmesh_mesa_leaks)
endif()

# Half of the time of `trackmesh verify` is spent here.
set_source_files_properties(verify/reference.c PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Quick>:-O2>)
