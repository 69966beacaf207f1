foreach(name IN ITEMS commands endings files gltf)
  trackmesh_shell_test(cli_${name} test_${name}.sh)
endforeach()
set_tests_properties(cli_gltf PROPERTIES SKIP_RETURN_CODE 77)

# A sanitizer reserves more address space than the cap allows.
if(NOT TRACKMESH_SANITIZE)
  trackmesh_shell_test(cli_limits test_limits.sh)
endif()
