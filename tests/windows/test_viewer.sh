#!/usr/bin/env bash
# The viewer under Wine, on the X server that the tests are run with. xdotool works it.
source "$(dirname "$0")/../support/test.sh"

# Only a failure takes long, however slow the machine.
wait_for() {
    local start=$SECONDS
    until "$@" 2>/dev/null; do
        if ((SECONDS > start + 40)); then
            echo "waited in vain for: $*"
            cat out err
            return 1
        fi
        sleep 0.05
    done
}

has_lines() {
    (($(wc -l <out) >= $1))
}

title_has() {
    [[ $(xdotool getwindowname "$window") == *"$1"* ]]
}

find_window() {
    window=$(xdotool search --onlyvisible --name trackmesh)
}

# launch COMMAND...: it must run the viewer with $options. The header comes with its first frame.
options=(--print-picks --size 640x480 --view top --quality plain)
launch() {
    : >out
    "$@" >out 2>err &
    viewer=$!
    trap 'kill "$viewer" 2>/dev/null || true' EXIT
    wait_for has_lines 1
    wait_for find_window
    xdotool windowfocus --sync "$window"
}

# pick X Y: clicks there, and sets x, y and hit from the row that the viewer prints.
pick() {
    local lines
    lines=$(wc -l <out)
    xdotool mousemove --window "$window" "$1" "$2" click 1
    wait_for has_lines $((lines + 1))
    IFS=, read -r x y hit _ < <(tail -n 1 out)
}

picks_a_hit() {
    pick "$@" && ((hit == 1))
}

# is_near VALUE EXPECTED TOLERANCE
is_near() {
    awk "BEGIN { exit !($1 - ($2) < $3 && ($2) - ($1) < $3) }"
}

has_ended() {
    ! kill -0 "$viewer"
}

quit() {
    xdotool key ctrl+q
    wait_for has_ended
    wait "$viewer"
}

# A straight of three knots, of which the second is dragged to target_y. Two picks find it.
open_and_drag_a_knot() {
    printf '{"paths": [{"knots": [{"position": [0, 0], "width": 20}, {"position": [100, 0]},
        {"position": [200, 0]}]}]}' >"$1"
    launch "$PROGRAM" view "${options[@]}" "$1"
    pick 500 140
    ((hit == 0))
    local first_x=$x column row
    target_y=$y
    pick 400 140
    read -r column row < <(awk "BEGIN { step = ($first_x - ($x)) / 100 # metres a pixel
        printf \"%.0f %.0f\n\", 400 + (100 - ($x)) / step, 140 + ($y) / step }")
    pick $((column + 50)) "$row"
    ((hit == 1))
    is_near "$y" 0 1
    xdotool mousemove --window "$window" "$column" "$row" mousedown 1 \
        mousemove --window "$window" "$column" 180 mousemove --window "$window" "$column" 140 mouseup 1
    wait_for title_has '*'
}

expect_dragged() {
    is_near "$(jq '.paths[0].knots[1].position[1]' "$1")" "$target_y" 1
}

test_a_track_is_picked_edited_and_saved() {
    local file='трасса 鈴鹿.track.json'
    open_and_drag_a_knot "$file"
    title_has "$file"
    xdotool key ctrl+s
    wait_for expect_dragged "$file"
    xdotool key ctrl+shift+s
    xdotool type --delay 20 $'..\\copy\r'
    wait_for expect_dragged ../copy.track.json
    quit
}

has_recovery_file() {
    compgen -G "$state/$1-*.track.json" >/dev/null
}

test_unsaved_work_is_kept_in_the_users_folder_and_offered_again() {
    state=$(wine cmd /c 'echo %LOCALAPPDATA%' | tr -d '\r')
    state=$(wine winepath --unix "$state" | tr -d '\r')/trackmesh
    rm -rf "$state"
    open_and_drag_a_knot черновик.track.json
    wait_for has_recovery_file черновик
    kill -KILL "$viewer"
    wait "$viewer" 2>/dev/null || true
    expect_dragged "$state"/черновик-*.track.json
    launch "$PROGRAM" view "${options[@]}" --list-controls controls
    wait_for grep -q черновик controls
    quit
    rm -r "$state"
}

# The view follows a live track, so the road lies across the window only once its rows have come.
test_live_follows_a_growing_file() {
    printf 'x,y,width\n' >журнал.csv
    launch "$PROGRAM" view "${options[@]}" --live журнал.csv
    pick 320 240
    ((hit == 0))
    printf '1000,0,60\n1100,0,60\n1200,0,60\n' >>журнал.csv
    wait_for picks_a_hit 320 240
    is_near "$x" 1100 101
    quit
}

view_through_a_pipe() {
    WINEPATH=$BINARY_DIR/unzipped/bin exec wine "$BINARY_DIR/tests/windows/relay.exe" \
        "trackmesh view ${options[*]} --live -" <rows {rows}>&-
}

# The pipe's writer then stays silent, which must not stall the window.
test_live_follows_a_pipe() {
    mkfifo rows
    exec {rows}<>rows
    printf 'x,y,width\n1000,0,60\n1100,0,60\n1200,0,60\n' >&"$rows"
    launch view_through_a_pipe
    wait_for picks_a_hit 320 240
    is_near "$x" 1100 101
    exec {rows}>&-
    quit
}

run_all_tests
