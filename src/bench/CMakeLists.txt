trackmesh_find_sources(sources .)
list(FILTER sources EXCLUDE REGEX "/pick/(embree|geos)\\.c$")
trackmesh_layer(bench SOURCES ${sources}
  LIBRARIES trackmesh_render trackmesh_gpu trackmesh_io trackmesh_core jansson ${CMAKE_DL_LIBS})

# add_peer(NAME SOURCE HEADER...) builds a peer if one of its headers is found. Its library is loaded
# at run time: from the lib folder beside NAME_INCLUDE_DIR, or else from where the system has it.
function(add_peer name source)
  find_path(${name}_INCLUDE_DIR NAMES ${ARGN})
  set(folder ${${name}_INCLUDE_DIR})
  if(folder)
    target_sources(trackmesh_bench PRIVATE ${source})
    set_property(SOURCE pick/pick.c APPEND PROPERTY COMPILE_DEFINITIONS HAVE_${name})
    set_property(SOURCE ${source} APPEND PROPERTY COMPILE_DEFINITIONS
                 LIBRARY_FOLDER="${folder}/../lib")
    if(NOT folder IN_LIST CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES)
      set_property(SOURCE ${source} APPEND PROPERTY COMPILE_OPTIONS -isystem ${folder})
    endif()
  endif()
endfunction()

add_peer(EMBREE pick/embree.c embree4/rtcore.h embree3/rtcore.h)
add_peer(GEOS pick/geos.c geos_c.h)
