foreach(name IN ITEMS camera detail landscape light materials pixels sending)
  trackmesh_test(render_${name} SOURCES test_${name}.c LIBRARIES trackmesh_render)
endforeach()

foreach(name IN ITEMS light pixels)
  add_test(NAME render_${name}_gl33 COMMAND test_render_${name})
  set_tests_properties(render_${name}_gl33 PROPERTIES LABELS render TIMEOUT 180 ENVIRONMENT
    "MESA_GL_VERSION_OVERRIDE=3.3;MESA_GLSL_VERSION_OVERRIDE=330;MESA_EXTENSION_OVERRIDE=\
-GL_ARB_buffer_storage -GL_ARB_compute_shader -GL_AMD_pinned_memory")
endforeach()

trackmesh_shell_test(render_command test_command.sh)
trackmesh_shell_test(render_orientation test_orientation.sh)
