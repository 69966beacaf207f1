if(TARGET trackmesh_io)
  trackmesh_test(compat_racing SOURCES racing-v1.c LIBRARIES trackmesh::io)
endif()
