foreach(name IN ITEMS contest scenes baselines output compare)
  trackmesh_test(bench_${name} SOURCES test_${name}.c LIBRARIES trackmesh_bench)
endforeach()

trackmesh_shell_test(bench_command test_command.sh)
