add_executable(trackmesh
  main.c help.c input.c json_output.c options.c pick_row.c picture.c points.c report.c shape.c
  bench.c bench_compare.c check.c export.c info.c pick.c place.c render.c verify.c view.c)
trackmesh_configure(trackmesh)
target_link_libraries(trackmesh PRIVATE trackmesh_bench trackmesh_viewer trackmesh_io jansson m Threads::Threads)
set_target_properties(trackmesh PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
