# A user's project that fetches trackmesh from the git repository at URL.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C)

include(FetchContent)
FetchContent_Declare(trackmesh GIT_REPOSITORY ${URL} GIT_TAG main)
FetchContent_MakeAvailable(trackmesh)

add_executable(locate_car ${SOURCE})
target_link_libraries(locate_car PRIVATE trackmesh::core_static)
