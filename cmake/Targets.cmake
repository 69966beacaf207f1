# The kinds of target that the folders define.

# Gives a target the project's warnings, and includes of the form "layer/file.h".
function(trackmesh_configure target)
  target_compile_options(${target} PRIVATE ${TRACKMESH_WARNINGS})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src
                                               ${PROJECT_SOURCE_DIR}/src/include)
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
  target_compile_definitions(test_${name} PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                  PROGRAM="${PROJECT_BINARY_DIR}/trackmesh")
  target_link_libraries(test_${name} PRIVATE ${arg_LIBRARIES} cmocka m)
  add_test(NAME ${name}
           COMMAND ${arg_LAUNCHER} ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:test_${name}>)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  set_tests_properties(${name} PROPERTIES LABELS ${folder} TIMEOUT 180
                                          ENVIRONMENT "${arg_ENVIRONMENT}")
endfunction()
