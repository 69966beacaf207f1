# What the core library needs on Windows, where MinGW builds it.

# The DLL exports what the headers declare. MSVC makes its import library from the same list.
set(exports "")
foreach(header IN LISTS headers)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(READ ${header} text)
  string(REGEX MATCHALL "\nTRK_API [^(]*" declarations "${text}")
  list(TRANSFORM declarations REPLACE ".*[ *\n](trk_[a-z0-9_]+)$" "\\1")
  list(APPEND exports ${declarations})
endforeach()
list(JOIN exports "\n" exports)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/trackmesh.def
     CONTENT "LIBRARY libtrackmesh.dll\nEXPORTS\n${exports}\n")
target_sources(trackmesh_core_shared PRIVATE ${PROJECT_BINARY_DIR}/trackmesh.def)

# It needs none of MinGW's own DLLs.
target_link_options(trackmesh_core_shared PRIVATE -static)

# gcc spills AVX registers with aligned moves, but cannot align Windows's stack for them.
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  target_compile_options(trackmesh_core_objects PRIVATE -Wa,-muse-unaligned-vector-move)
endif()
