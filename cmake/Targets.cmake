# The kinds of target that the folders define.

# trackmesh_find_sources(VARIABLE FOLDER...) lists the C files in those folders and below them.
function(trackmesh_find_sources variable)
  list(TRANSFORM ARGN APPEND /*.c OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# trackmesh_platform_sources(VARIABLE NAME...) adds this system's src/platform/*/NAME.c to a list.
function(trackmesh_platform_sources variable)
  list(TRANSFORM ARGN REPLACE "(.+)" ${PROJECT_SOURCE_DIR}/src/platform/${TRACKMESH_SYSTEM}/\\1.c)
  set(${variable} ${${variable}} ${ARGN} PARENT_SCOPE)
endfunction()

# Gives a target the project's warnings, and includes of the form "layer/file.h".
function(trackmesh_configure target)
  target_compile_options(${target} PRIVATE ${TRACKMESH_WARNINGS})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src
                                               ${PROJECT_SOURCE_DIR}/src/include)
endfunction()

# trackmesh_library(NAME SOURCES ... LIBRARIES ...) makes a library for users from one set of
# objects, trackmesh_NAME_objects: the static trackmesh_NAME, also called trackmesh::NAME_static,
# and the shared trackmesh::NAME.
function(trackmesh_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  set(static trackmesh_${name})
  set(shared trackmesh_${name}_shared)
  set(objects trackmesh_${name}_objects)
  string(REPLACE "-core" "" file_name trackmesh-${name})

  add_library(${objects} OBJECT ${arg_SOURCES})
  trackmesh_configure(${objects})
  target_link_libraries(${objects} PRIVATE ${arg_LIBRARIES})
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    # Copy and clear short runs with vector code rather than `rep movs`, which is slow to start.
    target_compile_options(${objects} PRIVATE -mstringop-strategy=libcall)
  endif()
  if(TRACKMESH_FUZZ)
    target_compile_options(${objects} PRIVATE -fsanitize=fuzzer-no-link)
  endif()

  add_library(${static} STATIC $<TARGET_OBJECTS:${objects}>)
  target_link_libraries(${static} PUBLIC ${arg_LIBRARIES})
  set_target_properties(${static} PROPERTIES EXPORT_NAME ${name}_static)

  add_library(${shared} SHARED $<TARGET_OBJECTS:${objects}>)
  if(trackmesh_core IN_LIST arg_LIBRARIES)
    list(REMOVE_ITEM arg_LIBRARIES trackmesh_core)
    target_link_libraries(${shared} PUBLIC trackmesh_core_shared)
  endif()
  target_link_libraries(${shared} PRIVATE ${arg_LIBRARIES})
  set_target_properties(${shared} PROPERTIES EXPORT_NAME ${name} VERSION ${PROJECT_VERSION}
                                             SOVERSION ${PROJECT_VERSION_MAJOR})

  foreach(target IN ITEMS ${static} ${shared})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file_name})
    target_include_directories(${target} PUBLIC
                               $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/include>)
  endforeach()
  add_library(trackmesh::${name} ALIAS ${shared})
  add_library(trackmesh::${name}_static ALIAS ${static})
endfunction()

# trackmesh_layer(NAME SOURCES ... LIBRARIES ...) makes the static library trackmesh_NAME.
function(trackmesh_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_library(trackmesh_${name} STATIC ${arg_SOURCES})
  trackmesh_configure(trackmesh_${name})
  target_link_libraries(trackmesh_${name} PUBLIC ${arg_LIBRARIES})
endfunction()

# trackmesh_test(NAME SOURCES ... LIBRARIES ... [LAUNCHER ...] [ENVIRONMENT ...]) makes a cmocka
# program and its ctest entry, NAME, labelled with its folder.
function(trackmesh_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;LAUNCHER;ENVIRONMENT")
  add_executable(test_${name} ${arg_SOURCES})
  trackmesh_configure(test_${name})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_options(test_${name} PRIVATE $<$<CONFIG:Release>:-O1>) # builds and runs soonest
  target_compile_definitions(test_${name} PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                  PROGRAM="${PROJECT_BINARY_DIR}/trackmesh")
  target_link_libraries(test_${name} PRIVATE ${arg_LIBRARIES} cmocka m)
  add_test(NAME ${name}
           COMMAND ${arg_LAUNCHER} ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:test_${name}>)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  set_tests_properties(${name} PROPERTIES LABELS ${folder} TIMEOUT 300
                                          ENVIRONMENT "${arg_ENVIRONMENT}")
endfunction()

# trackmesh_needs_data(TEST SOURCE) gives a source file TEST_DATA, the folder of real tracks. Without
# one it is "", and the test reports itself as skipped.
function(trackmesh_needs_data test source)
  if(TRACKMESH_TEST_DATA AND NOT IS_DIRECTORY ${TRACKMESH_TEST_DATA})
    message(FATAL_ERROR "TRACKMESH_TEST_DATA: there is no folder ${TRACKMESH_TEST_DATA}")
  endif()
  set_property(SOURCE ${source} APPEND PROPERTY COMPILE_DEFINITIONS
               TEST_DATA="${TRACKMESH_TEST_DATA}")
  set_tests_properties(${test} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# trackmesh_shell_test(NAME SCRIPT) makes a ctest entry of a script that uses support/test.sh.
function(trackmesh_shell_test name script)
  add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  set(environment SOURCE_DIR=${PROJECT_SOURCE_DIR} BINARY_DIR=${PROJECT_BINARY_DIR}
                  PROGRAM=${PROJECT_BINARY_DIR}/trackmesh)
  set_tests_properties(${name} PROPERTIES LABELS ${folder} TIMEOUT 300 ENVIRONMENT "${environment}")
endfunction()

# trackmesh_fuzzer(NAME SOURCES ... LIBRARIES ... [SEEDS ...]) makes the libFuzzer program fuzz_NAME
# and a brief run of it, labelled fuzz. New inputs go to the build folder, never among the seeds.
function(trackmesh_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;SEEDS")
  add_executable(fuzz_${name} ${arg_SOURCES})
  trackmesh_configure(fuzz_${name})
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(fuzz_${name} PRIVATE ${arg_LIBRARIES} m)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  set(corpus ${CMAKE_CURRENT_BINARY_DIR}/corpus/${name})
  file(MAKE_DIRECTORY ${corpus})
  add_test(NAME fuzz_${name}
           COMMAND fuzz_${name} -seed=1 -max_total_time=${TRACKMESH_FUZZ_SECONDS} ${corpus}
                   ${arg_SEEDS})
  set_tests_properties(fuzz_${name} PROPERTIES LABELS fuzz)
  add_dependencies(fuzzers fuzz_${name})
endfunction()
