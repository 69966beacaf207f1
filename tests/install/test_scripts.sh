#!/usr/bin/env bash
# The scripts' own decisions. Package tools are stand-ins that only say how they were called.
source "$(dirname "$0")/../support/test.sh"

# stand_in NAME BODY
stand_in() {
    printf '#!/bin/sh\n%s\n' "$2" >"tools/$1"
    chmod +x "tools/$1"
}

# A copy of the scripts, beside a "program" that prints its arguments.
# shellcheck disable=SC2016 # the stand-ins expand their own arguments
copy_scripts() {
    cp -r "$SOURCE_DIR/scripts" .
    mkdir build tools
    PATH=$PWD/tools:$PATH
    stand_in dpkg-query '[ "$3" != "$MISSING" ] && echo installed'
    stand_in apt-get 'echo "apt-get $*"'
    stand_in sudo '"$@"'
    stand_in cmake ':'
    stand_in trackmesh 'echo "trackmesh $*"'
    mv tools/trackmesh build
}

test_run_says_what_is_missing_and_then_installs_only_that() {
    copy_scripts
    MISSING=libcsv-dev DISPLAY=:0 expect_status 0 scripts/run a.csv
    [[ $(head -n 1 err) == 'run: installing missing Debian packages'*': libcsv-dev' ]]
    expect_text err '--no-install-recommends libcsv-dev'
    [[ $(<out) == 'trackmesh view a.csv' ]]
}

test_run_renders_with_no_display_and_says_where() {
    copy_scripts
    DISPLAY='' expect_status 0 scripts/run view a.csv --frames 3 --view top
    local picture
    picture=$(realpath build/trackmesh.png)
    expect_text out "trackmesh render -o $picture a.csv --view top"
    expect_text out "rendered to $picture"
    [[ ! -s err ]]
}

test_run_passes_other_commands_on() {
    copy_scripts
    local commands command
    commands=$("$PROGRAM" --help | sed -nE 's/^  ([a-z]+)  .*/\1/p' | grep -vx view)
    [[ $commands == *info*laps* || $commands == *laps*info* ]]
    for command in $commands; do
        DISPLAY='' expect_status 0 scripts/run "$command" a.csv
        [[ $(<out) == "trackmesh $command a.csv" ]]
    done
}

test_run_without_apt_builds_or_names_what_is_missing() {
    copy_scripts
    rm tools/{apt-get,dpkg-query}
    local tool
    for tool in bash dirname realpath nproc grep; do
        ln -s "$(command -v "$tool")" tools
    done
    for tool in c++ make pkg-config; do
        stand_in "$tool" :
    done
    stand_in cc '! grep -q jansson'
    local run=(env -u CC -u CXX PATH="$PWD/tools" scripts/run info a.csv)
    expect_status 0 "${run[@]}"
    [[ $(<out) == 'trackmesh info a.csv' && ! -s err ]]
    stand_in cmake 'exit 1'
    expect_status 3 "${run[@]}"
    diff - <(tail -n +2 err) <<'END'
  the program glad (python3-glad)
  the header jansson.h (libjansson-dev)
END
}

test_check_layers_names_each_include_against_the_layering() {
    mkdir -p src/{base,core,io,gpu,render}
    printf '#include %s\n' '"base/a.h"' '<sys/stat.h>' '<trackmesh/io.h>' >src/core/a.c
    echo 'FILE *file = fopen(name, "rb");' >src/io/a.c
    printf '#include %s\n' '"render/a.h"' '"core/a.h"' '"../io/a.h"' '"gpu/a.h"' >src/gpu/a.c
    printf '#include %s\n' '"gpu/a.h"' '<trackmesh/io.h>' >src/render/a.c
    expect_status 1 "$SOURCE_DIR/scripts/check-layers" src
    diff - <(sort err) <<'END'
core/a.c:2: core may not include sys/stat.h
core/a.c:3: core may not include trackmesh/io.h
gpu/a.c:1: gpu may not include render/a.h
gpu/a.c:2: gpu may not include core/a.h
gpu/a.c:3: gpu may not include ../io/a.h
io/a.c:1: leave fopen to platform
END
}

run_all_tests
