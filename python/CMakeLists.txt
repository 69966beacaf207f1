# The Python module's native library: both C libraries and a few loops over arrays, in one file.
# pip builds this folder on its own, and the tests add it to the project's build.
cmake_minimum_required(VERSION 3.21)
if(NOT TARGET trackmesh_io)
  project(trackmesh-python LANGUAGES C)
  set(TRACKMESH_IO ON)
  add_subdirectory(.. libraries EXCLUDE_FROM_ALL)
  include(../cmake/Settings.cmake)
endif()

# Objects, since a linker would take from an archive only what the C code here calls.
add_library(trackmesh_python MODULE native/arrays.c native/tracks.c
            $<TARGET_OBJECTS:trackmesh_io_objects> $<TARGET_OBJECTS:trackmesh_core_objects>)
target_compile_options(trackmesh_python PRIVATE ${TRACKMESH_WARNINGS})
target_include_directories(trackmesh_python PRIVATE ../src)
target_link_libraries(trackmesh_python PRIVATE trackmesh_io)
set_target_properties(trackmesh_python PROPERTIES PREFIX "" OUTPUT_NAME _native SUFFIX .so
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/trackmesh)
if(WIN32)
  set_target_properties(trackmesh_python PROPERTIES SUFFIX .pyd)
  target_link_options(trackmesh_python PRIVATE LINKER:--export-all-symbols,--exclude-libs,ALL)
endif()

# With these links beside it, the build folder is a package that can be imported.
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} trackmesh/*.py)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/trackmesh)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module}
       SYMBOLIC COPY_ON_ERROR)
endforeach()
