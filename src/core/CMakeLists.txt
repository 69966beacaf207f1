trackmesh_find_sources(sources . ../platform)
list(FILTER sources EXCLUDE REGEX "/platform/file\\.c$") # the core opens no file
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(FILTER sources EXCLUDE REGEX "/avx[0-9]+\\.c$")
endif()
trackmesh_library(core SOURCES ${sources} LIBRARIES m Threads::Threads)

set_source_files_properties(kernel/avx2.c PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma")
set_source_files_properties(kernel/avx512.c PROPERTIES
                            COMPILE_OPTIONS "-mavx512f;-mavx512vl;-mavx512dq;-mfma")
