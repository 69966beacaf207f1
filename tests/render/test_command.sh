#!/usr/bin/env bash
# `trackmesh render` and `trackmesh bench frame`, as a user runs them. ImageMagick reads the PNGs.
# shellcheck source=tests/support/test.sh
source "$SOURCE_DIR/tests/support/test.sh"
unset DISPLAY WAYLAND_DISPLAY

# An L, 100 m along X and then 50 m along Y.
write_track() {
    printf 'x,y,width\n0,0,10\n100,0,10\n100,50,10\n' >track.csv
}

render_track() {
    expect_status 0 "$PROGRAM" render track.csv --curve polyline --view top --size 440x300 "$@"
}

# expect_pixel FILE X,Y CONDITION: on r, g and b, from 0 to 1.
expect_pixel() {
    [[ $(convert "$1" -crop "1x1+${2/,/+}" -format "%[fx:$3]" info:) == 1 ]]
}

# count_pixels FILE COLOUR
count_pixels() {
    convert "$1" -fuzz 4% -fill black +opaque "$2" -fill white -opaque "$2" \
        -format '%[fx:round(mean*w*h)]' info:
}

test_the_demo_is_drawn_with_no_file_and_no_display() {
    expect_status 0 "$PROGRAM" render --size 321x200 -o -
    [[ $(identify -format '%m %wx%h' out) == 'PNG 321x200' ]]
    (($(identify -format %k out) > 500))
}

# The box is 105 m by 55 m, and fills nine tenths of the width: 3.77 pixels to a metre.
test_the_top_view_is_upright_and_the_marked_triangle_is_red() {
    write_track
    render_track --subdivisions 5 --mark 50,2 -o top.png
    expect_pixel top.png 210,227 'r>0.9&&g<0.1&&b<0.1'
    expect_pixel top.png 407,80 'r<0.35'
    expect_pixel top.png 60,200 'g>r&&g>b+0.1&&r<0.55'
    render_track --mark 50,30 --no-ground -o miss.png
    expect_pixel miss.png 60,200 'r>0.55&&g>r'
    expect_text err 'off the track'
    (($(count_pixels miss.png red) == 0))
}

# The road runs along X and then turns left, so from 20 m it fills the foot of the picture.
test_the_ride_view_looks_along_the_road_from_a_place_on_it() {
    write_track
    for quality in plain full; do
        expect_status 0 "$PROGRAM" render track.csv --curve polyline --view ride --at 20 \
            --quality $quality --size 200x120 -o ride.png
        expect_pixel ride.png 80,110 'r<0.4&&abs(g-r)<0.05'
        expect_pixel ride.png 100,3 'b>0.7'
    done
    expect_status 2 "$PROGRAM" render track.csv --view ride --at 151 --curve polyline -o ride.png
    expect_text err '150'
    expect_status 2 "$PROGRAM" render track.csv --at 20 -o ride.png
    expect_text err '--view ride'
}

test_a_line_gets_a_legend_and_an_unknown_channel_lists_the_known() {
    write_track
    printf 'x,y,speed\n5,0,1\n50,0,2\n90,0,3\n' >line.csv
    render_track --line line.csv --channel SPEED -o line.png
    expect_pixel line.png 14,274 'b>0.6&&g<0.35'
    expect_pixel line.png 130,274 'r>0.9&&g>0.8&&b<0.35'
    expect_status 2 "$PROGRAM" render track.csv --line line.csv --channel rpm -o line.png
    expect_text err 'speed, margin'
}

# Round a circle of radius 100: a run-up, then laps at 20, 25 and 22 m/s, and a run-out.
write_log() {
    awk 'BEGIN {
        print "time,x,y,speed"; split("20 20 25 22 22", speeds)
        for (a = -1; a < 20; a += v / 1000) {
            v = speeds[int(a / 6.283185307 + 1) + 1]
            printf "%.1f,%.4f,%.4f,%d\n", (n++) / 10, 100 * cos(a), 100 * sin(a), v
        }
    }'
}

test_a_log_alone_is_drawn_as_its_best_two_laps_with_a_chart() {
    write_log >log.csv
    expect_status 0 "$PROGRAM" render log.csv --gate 100,0 --size 640x400 -o laps.png
    expect_pixel laps.png 636,396 'r>0.99&&g>0.99&&b>0.99'
    # The best lap gains all the way round, so the map is in its colour.
    convert laps.png -crop 400x230+240+0 map.png
    (($(count_pixels map.png '#1f80ff') > 3000 && $(count_pixels map.png '#ff850a') < 1500))
    expect_status 2 "$PROGRAM" render log.csv --gate 100,0 --laps best,4 -o laps.png
    expect_text err 'from 1 to 3'
    expect_status 2 "$PROGRAM" render log.csv --chart delta,rpm -o laps.png
    expect_text err "no channel 'rpm'"
}

test_every_line_is_drawn_and_line_columns_names_their_columns() {
    write_track
    printf '3,5\n3,90\n' >left.csv
    printf -- '-3,5\n-3,90\n' >right.csv
    render_track --line left.csv --line right.csv --line-columns y,x --chart none -o two.png
    (($(count_pixels two.png '#1f80ff') > 300 && $(count_pixels two.png '#ff850a') > 100))
    expect_status 2 "$PROGRAM" render track.csv --line-columns y,x -o two.png
    expect_status 2 "$PROGRAM" render track.csv --laps best -o two.png
    expect_text err '--line FILE'
}

# Each road is within the limit.
test_a_scene_past_the_vertex_limit_in_total_is_refused() {
    awk 'BEGIN { print "path,x,y,width"; for (i = 0; i < 4000; i++) print "r" i ",0," i ",1\nr" i ",9," i ",1" }' >roads.csv
    expect_status 2 "$PROGRAM" render roads.csv --profile tube --subdivisions 4000 -o roads.png
    expect_text err 'vertices'
    [[ ! -e roads.png ]]
}

test_a_picture_too_large_is_refused_before_anything_is_read() {
    expect_status 2 "$PROGRAM" render missing.csv --size 100000x100000 -o huge.png
    expect_text err 8192
    [[ ! -e huge.png ]]
}

test_bad_options_name_the_remedy_and_overwrite_nothing() {
    write_track
    expect_status 2 "$PROGRAM" render track.csv
    expect_text err '-o OUT.png'
    expect_status 2 "$PROGRAM" render -o track.csv
    expect_text track.csv 'x,y,width'
    expect_status 2 "$PROGRAM" render --strategy teleport -o out.png
    expect_text err sub-data
    expect_status 2 "$PROGRAM" render --show wireframe,wire -o out.png
    expect_text err "'wire'"
    expect_status 2 "$PROGRAM" render --angle 0,91 -o out.png
    expect_text err '0 to 90'
}

test_a_full_disk_or_a_missing_folder_is_a_system_error() {
    expect_status 3 "$PROGRAM" render --size 200x200 -o /dev/full
    expect_text err 'No space left'
    expect_status 3 "$PROGRAM" render --size 20x20 -o missing/out.png
}

test_the_frame_benchmark_reports_its_methods_and_what_they_send() {
    expect_status 0 "$PROGRAM" bench frame --size 2000 --seconds 0.1 --json
    for text in '"static"' '"edit"' '"turn"' '"animate"' '"ms/frame"' '"bytes_sent": 0'; do
        expect_text out "$text"
    done
}

run_all_tests
