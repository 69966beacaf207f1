#!/usr/bin/env bash
# Installing, packaging, and building a user's project against the result.
source "$(dirname "$0")/../support/test.sh"

# The tree is moved after it is installed, so nothing in it can rely on where it was.
set_up() {
    cmake --install "$BINARY_DIR" --prefix first >/dev/null
    mv first moved
    prefix=$PWD/moved
    libraries=$(dirname "$(find "$prefix" -name libtrackmesh.a)")
    examples=$prefix/share/trackmesh/examples
    export PKG_CONFIG_PATH=$libraries/pkgconfig
}

# The track runs 100 m east and then north, 5 m to either side.
expect_car_located() {
    expect_status 0 "$1"
    expect_text out 'on the track: 30.0 m along, 2.0 m left of centre, margin 3.0 m'
    expect_text out 'on the track: 140.0 m along, -3.0 m left of centre, margin 2.0 m'
    expect_text out 'off the track: 160.0 m along, 8.0 m left of centre, margin -3.0 m'
}

# 16 steps of a ribbon are 32 triangles.
expect_curve_exported() {
    expect_status 0 "$1" bend.obj
    [[ $(grep -c '^f ' bend.obj) == 32 ]]
}

test_the_program_renders_an_example_and_refers_to_no_source() {
    local tracks=("$examples"/*.track.json)
    expect_status 0 "$prefix/bin/trackmesh" render "${tracks[0]}" --size 64x64 -o track.png
    [[ $(file --brief track.png) == 'PNG image data, 64 x 64'* ]]
    strip -o stripped "$prefix/bin/trackmesh"
    expect_status 1 grep -rlF "$SOURCE_DIR/" stripped "$libraries"/{cmake,pkgconfig}
    expect_text "$prefix/share/man/man1/trackmesh.1" .TH
}

test_the_libraries_have_sonames_and_only_their_own_symbols() {
    local name
    for name in trackmesh trackmesh-io; do
        expect_status 0 readelf --dynamic "$libraries/lib$name.so"
        expect_text out "soname: [lib$name.so.2]"
        nm --extern-only --defined-only --just-symbols "$libraries/lib$name.a" >symbols
        expect_status 1 grep -vE '^((trk|tm)_.*|.*\.o:|)$' symbols
    done
}

test_no_symbol_is_defined_in_both_static_libraries() {
    nm --extern-only --defined-only --just-symbols "$libraries"/libtrackmesh{,-io}.a |
        grep -E '^(trk|tm)_\w+$' | sort | uniq --repeated | diff - /dev/null
}

test_the_libraries_export_what_the_headers_declare_and_no_more() {
    nm --dynamic --defined-only --just-symbols "$libraries"/libtrackmesh{,-io}.so |
        grep -vE '^$|:$' | sort >exported
    sed -nE 's/^TRK_API .*\b(trk_\w+)\(.*/\1/p' "$prefix"/include/trackmesh/*.h | sort >declared
    diff declared exported
}

test_the_core_needs_only_the_c_library() {
    readelf --dynamic "$libraries/libtrackmesh.so" | grep NEEDED >needed
    expect_status 1 grep -vE '\[(lib(c|m|pthread)\.so|ld-linux)' needed
}

test_each_header_stands_alone_in_c_and_cpp() {
    local strict=(-fsyntax-only -Wall -Wextra -Wpedantic -Werror -I"$prefix/include") header
    for header in "$prefix"/include/trackmesh/*.h; do
        cc -std=c11 -x c "${strict[@]}" - <<<"#include \"$header\""
        c++ -std=c++11 -x c++ "${strict[@]}" - <<<"#include \"$header\""
    done
}

test_cpp_links_to_the_library() {
    c++ -x c++ -I"$prefix/include" - -x none "$libraries/libtrackmesh.a" <<'END'
#include <trackmesh/trackmesh.h>
int main() { return trk_version()[0] != TRK_VERSION[0]; }
END
    ./a.out
}

test_find_package_builds_the_examples() {
    expect_status 0 cmake -S "$examples" -B . -DCMAKE_PREFIX_PATH="$prefix"
    expect_status 0 cmake --build .
    expect_car_located ./locate_car
    expect_curve_exported ./export_curve
    expect_status 0 xvfb-run --auto-servernum ./stream_track 5
}

test_a_project_of_version_1_builds_and_runs_unchanged() {
    local name old=$SOURCE_DIR/tests/compat/consumer
    expect_status 0 cmake -S "$old" -B . -DCMAKE_PREFIX_PATH="$prefix"
    expect_status 0 cmake --build .
    for name in one_path whole_track physics; do
        "./$name" | diff - "$old/$name.txt"
    done
    expect_status 0 ./fragments "$examples/circuit-session.csv"
    expect_car_located ./locate_car
    expect_curve_exported ./export_curve
    expect_status 0 xvfb-run --auto-servernum ./stream_track 5
}

test_pkg_config_links_shared_and_static() {
    local flags
    read -ra flags < <(pkg-config --cflags --libs trackmesh)
    cc "$examples/locate_car.c" "${flags[@]}" -Wl,-rpath,"$libraries" -o locate_car
    expect_car_located ./locate_car
    read -ra flags < <(pkg-config --static --cflags --libs trackmesh-io)
    cc -static "$examples/export_curve.c" "${flags[@]}" -o export_curve
    expect_curve_exported ./export_curve
}

# The repository holds the working tree as it is, committed or not. No package can be found.
test_fetch_content_builds_the_core_with_a_c_compiler_alone() {
    git init --quiet --initial-branch=main origin
    cp -r "$SOURCE_DIR"/{CMakeLists.txt,cmake,src} origin
    git -C origin add .
    git -C origin -c user.name=test -c user.email=test@example.invalid commit --quiet -m Test
    expect_status 0 env CXX=false cmake -S "$SOURCE_DIR/tests/install/consumer" -B build \
        -DCMAKE_BUILD_TYPE=Quick -DURL="file://$PWD/origin" -DSOURCE="$examples/locate_car.c" \
        -DCMAKE_FIND_ROOT_PATH="$PWD/nothing" \
        -DCMAKE_FIND_ROOT_PATH_MODE_{PACKAGE,LIBRARY,INCLUDE}=ONLY
    expect_status 0 cmake --build build --target locate_car
    expect_car_located build/locate_car
}

test_the_deb_depends_on_what_it_links_but_on_no_peer() {
    expect_status 0 cpack --config "$BINARY_DIR/CPackConfig.cmake" -B "$PWD"
    dpkg-deb --field trackmesh_*.deb Depends >depends
    local package
    for package in libglfw3 libegl1 libjansson4 libcsv3 libexpat1 libminizip1 libpng16 \
        libjpeg libfreetype6; do
        expect_text depends "$package"
    done
    expect_status 1 grep -E 'embree|geos|-dev' depends
    dpkg-deb --extract trackmesh_*.deb tree
    expect_status 0 tree/usr/bin/trackmesh --version
}

run_all_tests
