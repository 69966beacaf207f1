if(TARGET trackmesh_io AND NOT WIN32) # which has no aligned_alloc
  trackmesh_test(compat_racing SOURCES racing-v1.c LIBRARIES trackmesh::io)
  target_compile_options(test_compat_racing PRIVATE
                         -include ${CMAKE_CURRENT_SOURCE_DIR}/../no-pinned-sizes.h)
endif()
