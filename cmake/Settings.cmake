# Compiler settings for all of the project's code.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(Threads REQUIRED)

add_compile_definitions(_GNU_SOURCE)
if(WIN32)
  set(TRACKMESH_SYSTEM windows) # the folder of src/platform
  add_compile_options("SHELL:-include \"${CMAKE_CURRENT_LIST_DIR}/../src/platform/windows/libc.h\"")
  add_compile_definitions(_FILE_OFFSET_BITS=64)
  # None of MinGW's own DLLs is needed, and the stack is as large as on Linux.
  add_link_options(-static-libgcc -static-libstdc++ LINKER:--stack,8388608)
else()
  set(TRACKMESH_SYSTEM posix)
endif()
# Contraction is off so that two triangles evaluate their common edge alike.
add_compile_options(-fno-math-errno -ffp-contract=off)

# The build type Quick is for checks in which speed is not under test. It optimises only the core,
# and that lightly.
add_compile_definitions($<$<CONFIG:Quick>:QUICK_TO_COMPILE>)

set(TRACKMESH_WARNINGS -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla
    $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>
    $<$<BOOL:${TRACKMESH_WERROR}>:-Werror>)
if(CMAKE_C_COMPILER_ID MATCHES Clang)
  list(APPEND TRACKMESH_WARNINGS -Wno-enum-float-conversion) # whole constants are enumerators here
endif()
if(MINGW)
  list(APPEND TRACKMESH_WARNINGS -Wno-float-conversion) # which its own isnan and isfinite set off
endif()

if(TRACKMESH_SANITIZE)
  add_compile_options(-fsanitize=${TRACKMESH_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -g1)
  add_link_options(-fsanitize=${TRACKMESH_SANITIZE})
  # Loops over empty arrays add 0 to NULL. Compilers define that, and so will the next C standard,
  # but an older clang reports it, under a check that cannot be split.
  if(CMAKE_C_COMPILER_ID STREQUAL Clang AND CMAKE_C_COMPILER_VERSION VERSION_LESS 20)
    add_compile_options(-fno-sanitize=pointer-overflow)
  endif()
endif()
