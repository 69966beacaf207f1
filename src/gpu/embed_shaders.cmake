# Writes OUTPUT, a C table of the files in the folder SHADERS. Run with `cmake -P`.
file(GLOB names RELATIVE ${SHADERS} ${SHADERS}/*)
set(table "#include \"gpu/shader_files.h\"\n\nconst gpu_shader_file gpu_shader_files[] = {\n")
foreach(name IN LISTS names)
  file(READ ${SHADERS}/${name} hex HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," characters "${hex}")
  string(APPEND table "    {\"${name}\", (const char[]){${characters}0}},\n")
endforeach()
file(WRITE ${OUTPUT} "${table}    {0, 0}};\n")
