# Builds and runs the code of docs/api.md, so that the page cannot drift from the libraries.
set(page ${PROJECT_SOURCE_DIR}/docs/api.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} text)

# Writes the block that is marked with this file's name. `output` is set to the plain block after it.
function(extract_block file)
  if(NOT text MATCHES "<!-- tested as ${file} -->\n```c\n([^`]*(`[^`]+)*)```\n\n(```\n([^`]*)```)?")
    message(FATAL_ERROR "${page} has no block for ${file}")
  endif()
  set(output "${CMAKE_MATCH_4}" PARENT_SCOPE)
  file(CONFIGURE OUTPUT ${file} CONTENT "${CMAKE_MATCH_1}" @ONLY)
endfunction()

foreach(name IN ITEMS whole_track physics)
  extract_block(${name}.c)
  file(CONFIGURE OUTPUT ${name}.txt CONTENT "${output}" @ONLY)
  add_executable(manual_${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
  target_compile_options(manual_${name} PRIVATE ${TRACKMESH_WARNINGS})
  target_link_libraries(manual_${name} PRIVATE trackmesh_io)
  add_test(NAME manual_${name}
           COMMAND bash -o pipefail -c "\"$@\" | diff - ${name}.txt" -
                   ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:manual_${name}>)
  set_tests_properties(manual_${name} PROPERTIES LABELS manual)
endforeach()

extract_block(stream.h)
trackmesh_test(manual_stream SOURCES test_stream.c LIBRARIES trackmesh_core)
target_include_directories(test_manual_stream PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
