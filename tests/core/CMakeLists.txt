add_library(core_fixture STATIC fixture.c)
trackmesh_configure(core_fixture)
target_include_directories(core_fixture PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(core_fixture PUBLIC trackmesh_core cmocka)

foreach(name IN ITEMS shapes smooth folds frames profiles picks coordinates edits properties threads memory host)
  trackmesh_test(core_${name} SOURCES test_${name}.c LIBRARIES core_fixture)
endforeach()

trackmesh_test(core_kernels SOURCES test_kernels.c portable_kernel.c LIBRARIES core_fixture)
set(instruction_sets baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND instruction_sets avx2 avx512)
endif()
foreach(name IN LISTS instruction_sets)
  add_test(NAME core_kernels_${name}
           COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:test_core_kernels> ${name})
  set_tests_properties(core_kernels_${name} PROPERTIES LABELS core TIMEOUT 300 SKIP_RETURN_CODE 77)
endforeach()
set_source_files_properties(portable_kernel.c PROPERTIES COMPILE_OPTIONS "-Wno-psabi;-DQUICK_TO_COMPILE")

target_link_options(test_core_memory PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc
                                             LINKER:--wrap=aligned_alloc,--wrap=tm_thread_start)
target_link_libraries(test_core_threads PRIVATE pthread $<$<PLATFORM_ID:Windows>:-static>)

# Fewer random paths where each takes many times as long.
if(TRACKMESH_SANITIZE OR CMAKE_CROSSCOMPILING)
  set_property(SOURCE test_properties.c test_kernels.c APPEND PROPERTY COMPILE_DEFINITIONS
               SEEDS=$<IF:$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},aarch64>,3,15>)
endif()
