# Every test links to `cmocka`, which on Windows is the header in this folder.
add_library(cmocka INTERFACE)
target_include_directories(cmocka INTERFACE .)

trackmesh_test(windows_failing SOURCES test_failing.c)
set_tests_properties(windows_failing PROPERTIES WILL_FAIL ON)

if(CMAKE_CROSSCOMPILING)
  trackmesh_shell_test(windows_dll test_dll.sh)
endif()
