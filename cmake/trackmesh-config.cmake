# For find_package(trackmesh). It gives trackmesh::core and, if that was built, trackmesh::io; the
# static libraries are trackmesh::core_static and trackmesh::io_static.
include(CMakeFindDependencyMacro)
find_dependency(Threads)

include(${CMAKE_CURRENT_LIST_DIR}/trackmesh-targets.cmake)

foreach(trackmesh_component IN LISTS trackmesh_FIND_COMPONENTS)
  if(trackmesh_FIND_REQUIRED_${trackmesh_component} AND NOT TARGET trackmesh::${trackmesh_component})
    set(trackmesh_FOUND FALSE)
    set(trackmesh_NOT_FOUND_MESSAGE "This trackmesh has no component ${trackmesh_component}.")
  endif()
endforeach()
