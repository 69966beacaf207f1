# What the libraries need on Windows, where MinGW builds them.

# trackmesh_dll(NAME HEADER...) has a library's DLL export what those headers declare, and nothing
# else. MSVC makes its import library from the same list, which is installed as a .def file.
function(trackmesh_dll name)
  set(exports "")
  foreach(header IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
    file(READ ${header} text)
    string(REGEX MATCHALL "\nTRK_API [^(]*" declarations "${text}")
    list(TRANSFORM declarations REPLACE ".*[ *\n](trk_[a-z0-9_]+)$" "\\1")
    list(APPEND exports ${declarations})
  endforeach()
  list(JOIN exports "\n" exports)
  get_target_property(file_name trackmesh_${name} OUTPUT_NAME)
  set(list ${PROJECT_BINARY_DIR}/${file_name}.def)
  file(CONFIGURE OUTPUT ${list} CONTENT "LIBRARY lib${file_name}.dll\nEXPORTS\n${exports}\n")
  target_sources(trackmesh_${name}_shared PRIVATE ${list}
                 ${PROJECT_SOURCE_DIR}/src/platform/windows/locale.c)
  set_target_properties(trackmesh_${name}_shared PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

trackmesh_dll(core ${headers})

# gcc spills AVX registers with aligned moves, but cannot align Windows's stack for them.
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  target_compile_options(trackmesh_core_objects PRIVATE -Wa,-muse-unaligned-vector-move)
endif()
