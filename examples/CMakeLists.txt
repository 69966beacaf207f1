# Builds the example programs, in trackmesh's tree or as a project of their own.
cmake_minimum_required(VERSION 3.21)
project(trackmesh_examples LANGUAGES C)

if(NOT TARGET trackmesh::core)
  find_package(trackmesh 2.0 REQUIRED COMPONENTS io)
endif()

add_executable(locate_car locate_car.c)
target_link_libraries(locate_car PRIVATE trackmesh::core)

add_executable(export_curve export_curve.c)
target_link_libraries(export_curve PRIVATE trackmesh::io)

find_package(glfw3 3.3 QUIET)
find_package(OpenGL QUIET COMPONENTS OpenGL)
if(TARGET glfw AND TARGET OpenGL::OpenGL)
  add_executable(stream_track stream_track.c)
  target_link_libraries(stream_track PRIVATE trackmesh::core glfw OpenGL::OpenGL m)
else()
  message(STATUS "stream_track is left out: it needs GLFW and OpenGL")
endif()
