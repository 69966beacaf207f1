cmake_minimum_required(VERSION 3.21)
project(trackmesh VERSION 1.0.0 LANGUAGES C
        DESCRIPTION "Triangle meshes from Bézier curves and track files")

option(TRACKMESH_APP "Build the program, which needs OpenGL" ${PROJECT_IS_TOP_LEVEL})
option(TRACKMESH_IO "Build libtrackmesh-io" ${TRACKMESH_APP})
option(TRACKMESH_TESTS "Build the tests, which need cmocka" OFF)
option(TRACKMESH_WERROR "Treat warnings as errors" OFF)
set(TRACKMESH_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

include(cmake/Settings.cmake)
include(cmake/Targets.cmake)

# Each folder may use only those before it.
set(layers core)
if(TRACKMESH_IO OR TRACKMESH_APP)
  list(APPEND layers io)
endif()
if(TRACKMESH_APP)
  list(APPEND layers gpu render viewer bench cli)
endif()

if(TRACKMESH_TESTS)
  enable_testing()
endif()
foreach(layer IN LISTS layers)
  if(EXISTS ${PROJECT_SOURCE_DIR}/src/${layer}/CMakeLists.txt)
    add_subdirectory(src/${layer})
  endif()
endforeach()
foreach(layer IN LISTS layers)
  if(TRACKMESH_TESTS AND EXISTS ${PROJECT_SOURCE_DIR}/tests/${layer}/CMakeLists.txt)
    add_subdirectory(tests/${layer})
  endif()
endforeach()
