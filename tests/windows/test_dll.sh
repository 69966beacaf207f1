#!/usr/bin/env bash
# The DLL and the headers, as a user of MSVC meets them. clang in its MSVC mode stands in for MSVC.
source "$(dirname "$0")/../support/test.sh"

msvc=(clang --target=x86_64-pc-windows-msvc -ffreestanding -nostdlibinc -Wall -Wextra -Wpedantic
    -Wgnu -Werror)

set_up() {
    cmake --install "$BINARY_DIR" --prefix installed >/dev/null
    prefix=$PWD/installed
}

test_the_dll_needs_only_what_windows_has() {
    x86_64-w64-mingw32-objdump -p "$prefix/bin/libtrackmesh.dll" | grep 'DLL Name' >needed
    expect_status 1 grep -viE ' (kernel32|msvcrt)\.dll' needed
}

# clang accepts gcc's own words even in this mode, so they are looked for.
test_no_header_uses_what_msvc_lacks() {
    echo 'typedef struct _iobuf FILE;' >stdio.h
    local header flags=(-I. -I"$SOURCE_DIR/src/include")
    for header in "$SOURCE_DIR"/src/include/trackmesh/*.h; do
        echo "#include \"$header\""
    done >all.c
    "${msvc[@]}" "${flags[@]}" -fsyntax-only -std=c11 all.c
    "${msvc[@]}" "${flags[@]}" -fsyntax-only -std=c++14 -x c++ all.c
    "${msvc[@]}" "${flags[@]}" -E all.c | awk '/^# / { ours = /trackmesh\//; next } ours' >code
    expect_text code trk_mesh_create
    expect_status 1 grep -E '\b(__\w+|typeof|asm|restrict|_Atomic|_Complex)\b' code
}

test_a_program_with_msvc_conventions_uses_the_dll() {
    llvm-dlltool -m i386:x86-64 -d "$prefix/lib/trackmesh.def" -l trackmesh.lib
    "${msvc[@]}" -O1 -I"$prefix/include" -c "$SOURCE_DIR/tests/windows/msvc_user.c" -o user.obj
    lld-link /entry:main /subsystem:console /nodefaultlib user.obj trackmesh.lib
    cp "$prefix/bin/libtrackmesh.dll" .
    WINEPATH='' expect_status 0 wine user.exe
}

run_all_tests
