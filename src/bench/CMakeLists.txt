trackmesh_find_sources(sources .)
list(FILTER sources EXCLUDE REGEX "/(embree|geos|strtree)\\.c$")
trackmesh_layer(bench SOURCES ${sources}
  LIBRARIES trackmesh_editor trackmesh_render trackmesh_gpu trackmesh_io trackmesh_core jansson
            ${CMAKE_DL_LIBS})

# embed_example(SOURCE MACRO NAME) gives a source file the bytes of an example, as one of its scenes.
function(embed_example source macro name)
  set(example ${PROJECT_SOURCE_DIR}/examples/${name}.track.json)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${example})
  file(READ ${example} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  set_property(SOURCE ${source} APPEND PROPERTY COMPILE_DEFINITIONS ${macro}=${bytes})
endfunction()

embed_example(regen/kinds.c HAIRPIN_EXAMPLE hairpin)
embed_example(whole/surface.c PIT_LANE_EXAMPLE pit-lane)

# add_peer(NAME FILES HEADER...) builds a peer if one of its headers is found. Its library is loaded
# at run time: from the lib folder beside NAME_INCLUDE_DIR, or else from where the system has it.
function(add_peer name files)
  find_path(${name}_INCLUDE_DIR NAMES ${ARGN})
  set(folder ${${name}_INCLUDE_DIR})
  if(folder)
    target_sources(trackmesh_bench PRIVATE ${files})
    set_property(SOURCE pick/pick.c whole/rays.c whole/roads.c whole/surface.c APPEND PROPERTY
                 COMPILE_DEFINITIONS HAVE_${name})
    set_property(SOURCE ${files} APPEND PROPERTY COMPILE_DEFINITIONS
                 LIBRARY_FOLDER="${folder}/../lib")
    if(NOT folder IN_LIST CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES)
      set_property(SOURCE ${files} APPEND PROPERTY COMPILE_OPTIONS -isystem ${folder})
    endif()
  endif()
endfunction()

add_peer(EMBREE pick/embree.c embree4/rtcore.h embree3/rtcore.h)
add_peer(GEOS "pick/geos.c;whole/strtree.c" geos_c.h)

# The program with regeneration and picking slowed on purpose. Only scripts/check-compare builds it.
add_executable(trackmesh_slowed EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tests/bench/slowed.c
               $<TARGET_OBJECTS:trackmesh>)
trackmesh_configure(trackmesh_slowed)
target_link_libraries(trackmesh_slowed PRIVATE trackmesh_bench trackmesh_viewer m)
target_link_options(trackmesh_slowed PRIVATE LINKER:--wrap=bench_job_regenerate
                                             LINKER:--wrap=pick_run_trackmesh)
set_target_properties(trackmesh_slowed PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
