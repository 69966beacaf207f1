#!/usr/bin/env bash
# What the zip holds, as users of MinGW and MSVC meet it. clang in its MSVC mode stands in for MSVC.
source "$(dirname "$0")/../support/test.sh"

msvc=(clang --target=x86_64-pc-windows-msvc -ffreestanding -nostdlibinc -Wall -Wextra -Wpedantic
    -Wgnu -Werror)

prefix=$BINARY_DIR/unzipped

list_needs() {
    x86_64-w64-mingw32-objdump -p "$@" | sed -n 's/.*DLL Name: //p' | sort -u
}

test_nothing_needs_more_than_windows_and_the_zip_have() {
    local dll
    list_needs "$prefix/bin/libtrackmesh.dll" >needed
    expect_status 1 grep -viE '^(kernel32|msvcrt)\.dll' needed
    for dll in $(list_needs "$prefix"/bin/*); do
        [[ -e $prefix/bin/$dll ]] ||
            grep -iE '^(kernel32|msvcrt|advapi32|gdi32|imm32|shell32|user32)\.dll' <<<"$dll" >/dev/null
    done
}

test_every_dependency_has_its_licence_and_a_dll_its_source() {
    local name
    for name in expat freetype glfw3 imgui jansson libcglm libcsv libexif libjpeg libpng libz minizip \
        fonts-dejavu gcc-mingw mingw-w64 python3-glad; do
        grep -qi copyright "$prefix/licences/$name"*.txt
    done
    for name in libcsv libexif; do
        [[ -s $prefix/bin/$name.dll ]]
        tar -tf "$prefix/licences/source/$name"_*.orig.tar.?z >files
        expect_text files COPYING
    done
}

test_mingw_builds_the_examples_with_find_package() {
    expect_status 0 cmake -S "$prefix/share/trackmesh/examples" -B . \
        --toolchain "$SOURCE_DIR/cmake/mingw.cmake" -DCMAKE_FIND_ROOT_PATH="$prefix"
    expect_status 0 cmake --build .
    export WINEPATH=$prefix/bin
    expect_status 0 wine locate_car.exe
    expect_text out 'on the track: 30.0 m along, 2.0 m left of centre, margin 3.0 m'
    expect_status 0 wine export_curve.exe bend.obj
    [[ $(grep -c '^f ' bend.obj) == 32 ]]
}

# clang accepts gcc's own words even in this mode, so they are looked for.
test_no_header_uses_what_msvc_lacks() {
    echo 'typedef struct _iobuf FILE;' >stdio.h
    local header flags=(-I. -I"$prefix/include")
    for header in "$prefix"/include/trackmesh/*.h; do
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
