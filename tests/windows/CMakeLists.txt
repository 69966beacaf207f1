# Every test links to `cmocka`, which on Windows is the header in this folder.
add_library(cmocka INTERFACE)
target_include_directories(cmocka INTERFACE .)

trackmesh_test(windows_failing SOURCES test_failing.c)
set_tests_properties(windows_failing PROPERTIES WILL_FAIL ON)

if(NOT TRACKMESH_APP OR NOT CMAKE_CROSSCOMPILING)
  return()
endif()
trackmesh_test(windows_locale SOURCES test_locale.c LIBRARIES trackmesh::io)
add_executable(relay relay.c)

# The rest test what scripts/package-windows has made, as a user gets it.
set(zip trackmesh-${PROJECT_VERSION}-windows-x64)
add_test(NAME windows_unzip WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
         COMMAND sh -ec "rm -rf unzipped ${zip}; unzip -q ${zip}.zip; mv ${zip} unzipped")
set_tests_properties(windows_unzip PROPERTIES FIXTURES_SETUP unzipped)

# test_under_wine(NAME SCRIPT [LEAVE_OUT...]) runs a script of tests, but for those whose names
# hold one of these words.
function(test_under_wine name script)
  trackmesh_shell_test(windows_${name} ${script})
  set(environment SOURCE_DIR=${PROJECT_SOURCE_DIR} BINARY_DIR=${PROJECT_BINARY_DIR}
                  PROGRAM=${CMAKE_CURRENT_SOURCE_DIR}/run-program)
  if(ARGN)
    list(JOIN ARGN "|" pattern)
    list(APPEND environment LEAVE_OUT=${pattern})
  endif()
  set_tests_properties(windows_${name} PROPERTIES ENVIRONMENT "${environment}"
                       FIXTURES_REQUIRED unzipped)
endfunction()

foreach(name IN ITEMS zip names viewer wheel)
  test_under_wine(${name} test_${name}.sh)
endforeach()
set_tests_properties(windows_wheel PROPERTIES SKIP_RETURN_CODE 77)
test_under_wine(commands ../cli/test_commands.sh)
test_under_wine(gltf ../cli/test_gltf.sh)
# Wine always has OpenGL. The other two are left to Linux for their length.
test_under_wine(bench ../bench/test_command.sh without_opengl one_screen all_its_paths)
# That test names a file "<b>.csv", which Windows forbids.
test_under_wine(laps ../track/laps/test_command.sh the_report)
test_under_wine(render ../render/test_command.sh)
# Wine cannot tell which file a shell of Linux has opened for it. test_names.sh has cmd do that.
test_under_wine(files ../cli/test_files.sh under_any_name)
