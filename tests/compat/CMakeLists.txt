trackmesh_test(compat_core SOURCES core-v1.c LIBRARIES trackmesh::core)

if(TARGET trackmesh_io)
  trackmesh_test(compat_io SOURCES io-v1.c LIBRARIES trackmesh::io)
endif()
