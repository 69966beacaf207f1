trackmesh_find_sources(sources .)
trackmesh_layer(bench SOURCES ${sources}
  LIBRARIES trackmesh_editor trackmesh_render trackmesh_gpu trackmesh_io trackmesh_core jansson
            ${CMAKE_DL_LIBS})
set_property(SOURCE peers/plain_loop.c PROPERTY COMPILE_OPTIONS -O3 -ffast-math -ffp-contract=fast)

# embed_example(SOURCE MACRO NAME) gives a source file the bytes of an example, as one of its scenes.
function(embed_example source macro name)
  set(example ${PROJECT_SOURCE_DIR}/examples/${name}.track.json)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${example})
  file(READ ${example} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  file(CONFIGURE OUTPUT ${name}.inc CONTENT "${bytes}\n")
  set_property(SOURCE ${source} APPEND PROPERTY COMPILE_DEFINITIONS
               ${macro}="${CMAKE_CURRENT_BINARY_DIR}/${name}.inc")
endfunction()

embed_example(scenes/kinds.c HAIRPIN_EXAMPLE hairpin)
embed_example(scenes/scenes.c PIT_LANE_EXAMPLE pit-lane)

# add_peer(NAME SOURCE HEADER...) builds a peer in if one of its headers is found. Its library is
# loaded at run time: from the lib folder beside NAME_INCLUDE_DIR, or else from the system's.
function(add_peer name source)
  find_path(${name}_INCLUDE_DIR NAMES ${ARGN})
  set(folder ${${name}_INCLUDE_DIR})
  if(folder)
    set_property(SOURCE ${source} PROPERTY COMPILE_DEFINITIONS LIBRARY_FOLDER="${folder}/../lib")
    if(NOT folder IN_LIST CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES)
      set_property(SOURCE ${source} PROPERTY COMPILE_OPTIONS -isystem ${folder})
    endif()
  endif()
endfunction()

add_peer(EMBREE peers/embree.c embree4/rtcore.h embree3/rtcore.h)
add_peer(GEOS peers/geos.c geos_c.h)
add_peer(MESHOPTIMIZER peers/meshoptimizer.c meshoptimizer.h)

# The program with trackmesh's own methods slowed on purpose. Only scripts/check-compare builds it.
add_executable(trackmesh_slowed EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tests/bench/slowed.c
               $<TARGET_OBJECTS:trackmesh>)
trackmesh_configure(trackmesh_slowed)
target_link_libraries(trackmesh_slowed PRIVATE trackmesh_bench trackmesh_viewer m)
target_link_options(trackmesh_slowed PRIVATE LINKER:--wrap=bench_enter)
set_target_properties(trackmesh_slowed PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
