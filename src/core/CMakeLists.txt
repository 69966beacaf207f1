trackmesh_find_sources(sources . ../base ../geom ../track)
list(APPEND sources ../platform/memory.c ../platform/pool.c) # this library opens no file
trackmesh_platform_sources(sources thread)
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(FILTER sources EXCLUDE REGEX "/avx[0-9]+\\.c$")
endif()
trackmesh_library(core SOURCES ${sources} LIBRARIES m Threads::Threads)

# The kernels are vectorised by hand. What the compiler adds to that only slows the picks.
set(kernel_options -fno-tree-slp-vectorize)
set(avx2_options ${kernel_options} -mavx2 -mfma -mbmi -mbmi2)
set_property(SOURCE kernel/baseline.c PROPERTY COMPILE_OPTIONS ${kernel_options})
set_property(SOURCE kernel/avx2.c PROPERTY COMPILE_OPTIONS ${avx2_options})
set_property(SOURCE kernel/avx512.c PROPERTY COMPILE_OPTIONS ${avx2_options} -mavx512f -mavx512vl
                                                             -mavx512dq)

if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  # Keep structs of several vectors in registers.
  target_compile_options(trackmesh_core_objects
                         PRIVATE --param=sra-max-scalarization-size-Ospeed=4096)
endif()
target_compile_options(trackmesh_core_objects PRIVATE $<$<CONFIG:Quick>:-O1>)
if(TRACKMESH_FUZZ)
  # Tracing each comparison helps a fuzzer through a parser, but would only slow the geometry.
  target_compile_options(trackmesh_core_objects PRIVATE -fno-sanitize-coverage=trace-cmp)
endif()

set(headers base car check emit ground host laps mesh meshed models parts patch path physics profile
            props query shape sweep track trackmesh)
list(TRANSFORM headers REPLACE "(.+)" ${PROJECT_SOURCE_DIR}/src/include/trackmesh/\\1.h)
set(TRACKMESH_CORE_HEADERS ${headers} PARENT_SCOPE)

if(WIN32)
  include(${PROJECT_SOURCE_DIR}/cmake/Windows.cmake)
endif()
