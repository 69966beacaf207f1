trackmesh_find_sources(sources .)
list(FILTER sources EXCLUDE REGEX "/picker_(embree|geos)\\.c$")
trackmesh_layer(bench SOURCES ${sources}
  LIBRARIES trackmesh_render trackmesh_gpu trackmesh_io trackmesh_core jansson ${CMAKE_DL_LIBS})

# Only the peers' headers are needed here. Their libraries are loaded at run time, if they are there.
function(add_peer name header source)
  find_path(${name}_INCLUDE_DIR ${header})
  if(${name}_INCLUDE_DIR)
    target_sources(trackmesh_bench PRIVATE ${source})
    target_include_directories(trackmesh_bench SYSTEM PRIVATE ${${name}_INCLUDE_DIR})
    set_property(SOURCE pick.c APPEND PROPERTY COMPILE_DEFINITIONS HAVE_${name})
  endif()
endfunction()

add_peer(EMBREE embree3/rtcore.h picker_embree.c)
add_peer(GEOS geos_c.h picker_geos.c)
