add_library(core_fixture STATIC fixture.c)
trackmesh_configure(core_fixture)
target_include_directories(core_fixture PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(core_fixture PUBLIC trackmesh_core)

foreach(name IN ITEMS shapes)
  trackmesh_test(core_${name} SOURCES ${name}.c LIBRARIES core_fixture)
endforeach()
