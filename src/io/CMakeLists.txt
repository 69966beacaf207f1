trackmesh_find_sources(sources .)
trackmesh_platform_sources(sources encoding file)
if(WIN32)
  trackmesh_platform_sources(sources names)
endif()
trackmesh_library(io SOURCES ${sources}
                  LIBRARIES trackmesh_core jansson csv expat minizip jpeg exif png z m Threads::Threads)

# The shared libtrackmesh exports only its public functions, so the shared libtrackmesh-io takes a
# hidden copy of the private ones that it calls from the static one. Neither has any global state.
target_link_libraries(trackmesh_io_shared PRIVATE $<TARGET_FILE:trackmesh_core>)
add_dependencies(trackmesh_io_shared trackmesh_core)
target_link_options(trackmesh_io_shared PRIVATE LINKER:--exclude-libs,ALL)

if(WIN32)
  file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/include/trackmesh/*.h)
  list(REMOVE_ITEM headers ${TRACKMESH_CORE_HEADERS})
  trackmesh_dll(io ${headers})
  # That copy may bring a public function with it, which the other DLL offers too.
  target_link_options(trackmesh_io_shared PRIVATE LINKER:--allow-multiple-definition)
endif()
