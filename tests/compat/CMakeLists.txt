if(TARGET trackmesh_io)
  trackmesh_test(compat_io SOURCES io-v1.c LIBRARIES trackmesh::io)
endif()
