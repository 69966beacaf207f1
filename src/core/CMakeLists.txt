set(kernels kernel/baseline.c)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND kernels kernel/avx2.c kernel/avx512.c)
endif()

trackmesh_library(core
  SOURCES
    version.c path.c edits.c
    mesh.c measure.c tree.c pool.c outlines.c profile.c
    update.c ranges.c stage.c scale.c shape.c span.c frames.c transport.c
    divide.c joint.c pack.c build.c
    repair.c repairs.c trim.c crossing.c collapse.c
    emit.c
    contains.c pick.c descend.c nearest.c ray.c locate.c solve.c sample.c
    kernel/select.c ${kernels}
  LIBRARIES m Threads::Threads)

set(fused -ffp-contract=fast)
set_source_files_properties(kernel/baseline.c PROPERTIES COMPILE_OPTIONS "${fused}")
set_source_files_properties(kernel/avx2.c PROPERTIES COMPILE_OPTIONS "${fused};-mavx2;-mfma")
set_source_files_properties(kernel/avx512.c PROPERTIES
                            COMPILE_OPTIONS "${fused};-mavx512f;-mavx512vl;-mavx512dq;-mfma")
