trackmesh_find_sources(sources . ../platform)
list(FILTER sources EXCLUDE REGEX "/platform/file\\.c$") # the core opens no file
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(FILTER sources EXCLUDE REGEX "/avx[0-9]+\\.c$")
endif()
trackmesh_library(core SOURCES ${sources} LIBRARIES m Threads::Threads)

set_source_files_properties(kernel/avx2.c PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma")
set_source_files_properties(kernel/avx512.c PROPERTIES
                            COMPILE_OPTIONS "-mavx512f;-mavx512vl;-mavx512dq;-mfma")

target_compile_options(trackmesh_core_objects PRIVATE $<$<CONFIG:Quick>:-O1>)
if(TRACKMESH_FUZZ)
  # Tracing each comparison helps a fuzzer through a parser, but would only slow the geometry.
  target_compile_options(trackmesh_core_objects PRIVATE -fno-sanitize-coverage=trace-cmp)
endif()

set(headers base emit host mesh path profile query sweep trackmesh)
list(TRANSFORM headers REPLACE "(.+)" ${PROJECT_SOURCE_DIR}/src/include/trackmesh/\\1.h)
set(TRACKMESH_CORE_HEADERS ${headers} PARENT_SCOPE)

if(WIN32)
  include(${PROJECT_SOURCE_DIR}/cmake/Windows.cmake)
endif()
