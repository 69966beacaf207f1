# The Python module, whose tests are beside it. Python cannot load a library with a sanitizer in it.
if(TRACKMESH_SANITIZE OR TRACKMESH_FUZZ OR CMAKE_CROSSCOMPILING)
  return()
endif()
if(NOT TRACKMESH_PYTHON)
  add_subdirectory(${PROJECT_SOURCE_DIR}/python ${PROJECT_BINARY_DIR}/python)
endif()
trackmesh_shell_test(python_module test_module.sh)
set_tests_properties(python_module PROPERTIES SKIP_RETURN_CODE 77)
