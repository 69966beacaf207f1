trackmesh_layer(gpu_fixture SOURCES fixture.c LIBRARIES trackmesh_gpu cmocka)
target_include_directories(trackmesh_gpu_fixture PRIVATE ${PROJECT_SOURCE_DIR}/tests)

# The tests count on what llvmpipe supports, whatever GPU the machine has. Its threads would
# only slow their many tiny frames, most of all on a busy machine.
foreach(name IN ITEMS commands context endurance failures ordering planning stream strict_driver)
  trackmesh_test(gpu_${name} SOURCES test_${name}.c LIBRARIES trackmesh_gpu_fixture jansson
                 ENVIRONMENT LIBGL_ALWAYS_SOFTWARE=1 LP_NUM_THREADS=0)
endforeach()
