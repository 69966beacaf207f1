#!/usr/bin/env bash
# The viewer under a Wayland compositor. A window there opens at scale 1, and learns its display's
# scale only after its first frame.
source "$(dirname "$0")/../support/test.sh"

# start_weston SCALE: it runs until the test ends, and is then the only display.
start_weston() {
    local tries
    unset DISPLAY
    export XDG_RUNTIME_DIR=$scratch WAYLAND_DISPLAY=scale-$1
    weston --backend=headless-backend.so --use-pixman --no-config \
        --width=800 --height=600 --scale="$1" --socket="$WAYLAND_DISPLAY" >weston.log 2>&1 &
    weston=$!
    trap 'kill "$weston" && wait "$weston"' EXIT
    for ((tries = 0; tries < 800; tries++)); do
        [[ ! -S $XDG_RUNTIME_DIR/$WAYLAND_DISPLAY ]] || return 0
        kill -0 "$weston" || break
        sleep 0.05
    done
    cat weston.log
    return 1
}

# expect_frames_at SCALE: the viewer ends well, and has made buffers of that many pixels a point.
expect_frames_at() {
    if ! LD_LIBRARY_PATH=$SOURCE_DIR/build/glfw-wayland${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} \
        WAYLAND_DEBUG=client LIBGL_ALWAYS_SOFTWARE=1 "$PROGRAM" view --size 640x400 --frames 12 \
        "$SOURCE_DIR/examples/hairpin.track.json" 2>requests; then
        grep -v '^\[' requests
        echo "If there is no display, run scripts/test, which fetches GLFW's build for Wayland."
        return 1
    fi
    grep -F '.create_buffer(' requests >buffers
    expect_text buffers ", $((640 * $1)), $((400 * $1)), "
}

test_the_viewer_draws_on_a_plain_display() {
    start_weston 1
    expect_frames_at 1
}

# The scale comes after one frame or after two. A fault in renewing Dear ImGui's buffers shows only
# after two, once they have stopped growing, so the viewer starts several times.
test_the_viewer_goes_on_drawing_when_it_learns_that_the_display_is_dense() {
    start_weston 2
    for _ in 1 2 3 4; do
        expect_frames_at 2
    done
}

run_all_tests
