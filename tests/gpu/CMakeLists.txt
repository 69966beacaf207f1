get_target_property(has_egl trackmesh_gpu HAS_EGL)
if(NOT has_egl)
  message(FATAL_ERROR "The tests of OpenGL need EGL: install libegl-dev, and leave TRACKMESH_EGL on")
endif()

trackmesh_layer(gpu_fixture SOURCES fixture.c LIBRARIES trackmesh_gpu cmocka)
target_include_directories(trackmesh_gpu_fixture PRIVATE ${PROJECT_SOURCE_DIR}/tests)

# The tests count on what llvmpipe supports, whatever GPU the machine has. Its threads would
# only slow their many tiny frames, most of all on a busy machine.
set(llvmpipe LIBGL_ALWAYS_SOFTWARE=1 LP_NUM_THREADS=0)
foreach(name IN ITEMS commands context endurance failures ordering planning stream strict_driver
                      worker)
  trackmesh_test(gpu_${name} SOURCES test_${name}.c LIBRARIES trackmesh_gpu_fixture jansson
                 ENVIRONMENT ${llvmpipe})
endforeach()

trackmesh_test(gpu_timing SOURCES test_timing.c LIBRARIES trackmesh_gpu_fixture trackmesh_bench
               ENVIRONMENT ${llvmpipe})

trackmesh_test(gpu_versions SOURCES test_versions.c LIBRARIES trackmesh_gpu_fixture
               ENVIRONMENT ${llvmpipe} LAUNCHER xvfb-run --auto-servernum)
target_compile_definitions(test_gpu_versions PRIVATE GLFW_INCLUDE_NONE)
foreach(function IN ITEMS eglInitialize eglCreateContext eglGetProcAddress glfwWindowHint
                          glfwCreateWindow glfwGetProcAddress)
  target_link_options(test_gpu_versions PRIVATE LINKER:--wrap=${function})
endforeach()
