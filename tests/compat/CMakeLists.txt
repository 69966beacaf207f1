# Programs and files of earlier releases. None of them is ever edited; add new ones beside them.
set(here ${CMAKE_CURRENT_SOURCE_DIR})
trackmesh_test(compat_core SOURCES core-v1.c LIBRARIES trackmesh::core)
target_compile_options(test_compat_core PRIVATE -include ${here}/no-pinned-sizes.h)

if(TARGET trackmesh_io)
  trackmesh_test(compat_io SOURCES io-v1.c LIBRARIES trackmesh::io)
  target_compile_options(test_compat_io PRIVATE -include ${here}/io-v1-upgrade.h)
endif()
