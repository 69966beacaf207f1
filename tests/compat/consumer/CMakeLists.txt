# A user's project of version 1: the programs in that release's manual and examples, linked in each
# way that it named. tests/install builds it against an installed tree. Never edit any of it.
cmake_minimum_required(VERSION 3.21)
project(user_of_version_1 LANGUAGES C)

find_package(trackmesh 1.0 REQUIRED COMPONENTS io)
find_package(glfw3 3.3 REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL)
add_compile_options(-Wall -Wextra -Werror)

function(program name)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

program(one_path trackmesh::core_static)
program(whole_track trackmesh::io_static)
program(physics trackmesh::io)
program(fragments trackmesh::io)
program(locate_car trackmesh::core)
program(export_curve trackmesh::io)
program(stream_track trackmesh::core glfw OpenGL::OpenGL m)
