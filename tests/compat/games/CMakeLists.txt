if(TARGET trackmesh_io)
  trackmesh_test(compat_games SOURCES games-v1.c LIBRARIES trackmesh::io)
endif()
