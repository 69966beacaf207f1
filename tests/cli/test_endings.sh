#!/usr/bin/env bash
# How the program ends when it cannot write, or is stopped.
source "$(dirname "$0")/../support/test.sh"

circuit=$SOURCE_DIR/examples/circuit.track.json

test_a_missing_folder_or_a_full_disk_is_status_3() {
    expect_status 3 "$PROGRAM" export "$circuit" -o missing/a.glb
    expect_text err 'missing/a.glb: cannot write it'
    echo old >a.obj
    (ulimit -f 1 && expect_status 3 "$PROGRAM" export "$circuit" -o a.obj)
    [[ $(<a.obj) == old && $(ls -A) == $'a.obj\nerr\nout' ]]
    local status=0 format
    for format in obj glb csv; do
        expect_status 3 "$PROGRAM" export "$circuit" --subdivisions 2000 --step 0.01 --format $format -o /dev/full
        expect_text err 'No space left'
    done
    "$PROGRAM" info "$circuit" >/dev/full 2>err || status=$?
    ((status == 3))
    expect_text err 'No space left'
}

test_a_closed_pipe_ends_it_quietly() {
    trap '' PIPE
    "$PROGRAM" export "$circuit" --format obj -o - 2>err | head -n 1 >out || (($? == 128 + 13))
    expect_text out trackmesh
    [[ ! -s err ]]
}

# Sends a signal once the program has its new file open. Prints its exit status.
stop_a_save() {
    env --default-signal=INT "$PROGRAM" export "$circuit" --step 0.001 -o a.csv 2>err &
    local saver=$! status=0
    until [[ $(readlink "/proc/$saver/fd/"*) == *"$PWD/"[#.]* ]]; do
        kill -0 "$saver"
        sleep 0.01
    done
    kill "-$1" "$saver"
    wait "$saver" 2>/dev/null || status=$?
    echo "$status"
}

test_ctrl_c_or_a_kill_during_a_save_leaves_the_old_file() {
    echo old >a.csv
    [[ $(stop_a_save INT) == $((128 + 2)) && $(<a.csv) == old && ! -s err ]]
    [[ $(stop_a_save KILL) == $((128 + 9)) && $(<a.csv) == old ]]
}

test_slow_work_shows_progress_on_a_terminal_only() {
    mkfifo slow
    script -qefc "'$PROGRAM' info slow --width 1" screen </dev/null >/dev/null &
    {
        until grep -qs 'reading' screen; do
            kill -0 $!
            sleep 0.1
        done
        printf 'x,y\n0,0\n5,0\n'
    } >slow
    wait $!
    expect_text screen '5.000 m'
    expect_status 0 "$PROGRAM" info - --width 1 < <(sleep 1.3 && printf 'x,y\n0,0\n5,0\n')
    [[ ! -s err ]]
}

run_all_tests
