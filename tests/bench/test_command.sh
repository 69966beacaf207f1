#!/usr/bin/env bash
# trackmesh bench, as a user runs it.
source "$(dirname "$0")/../support/test.sh"

sample=$SOURCE_DIR/tests/compat/bench-v1.json

expect_methods() {
    local method
    for method; do
        expect_text out "\"method\": \"$method\""
    done
}

test_the_summary_fits_one_screen_and_has_each_task_but_no_target() {
    expect_status 0 "$PROGRAM" bench --seconds 0.001 --report page.html
    (($(cat out err | wc -l) <= 50 && $(LC_ALL=C.UTF-8 wc -L <out) <= 100))
    [[ $(grep -E '^(Regenerate|Drag|Pick|Weld|Upload)' out | cut -d' ' -f1 | xargs) == \
        'Regenerate Drag Pick Weld Upload' ]]
    expect_text out 'a plain vector loop'
    [[ $(grep -c -E 'MISSED|: met|real-' out || true) == 0 ]]
    expect_text page.html "class='bar "
}

test_the_summary_goes_on_without_opengl() {
    printf 'x,y\n0,0\n100,0\n' >short.csv
    expect_status 0 env __EGL_VENDOR_LIBRARY_FILENAMES= DISPLAY= WAYLAND_DISPLAY= \
        "$PROGRAM" bench short.csv --seconds 0.001
    expect_text out 'Weld into one mesh'
    expect_text out 'Skipped upload: '
}

test_a_file_is_timed_with_all_its_paths_and_its_profile() {
    local file=$SOURCE_DIR/examples/pit-lane.track.json ribbon whole
    read -r ribbon _ < <(vertex_counts "$file" --profile ribbon)
    read -r whole _ < <(vertex_counts "$file")
    ((whole > 4 * ribbon))
    expect_status 0 "$PROGRAM" bench "$file" --seconds 0.001 --json
    expect_methods trackmesh textbook plain-loop move-knot many-points weld persistent
    expect_text out '"subject": "pit-lane.track.json"'
}

test_regen_of_a_repeated_point_gives_json_that_compares_with_itself() {
    printf 'x,y\n0,0\n50,0\n50,0\n90,40\n90,90\n' >repeat.csv
    expect_status 0 "$PROGRAM" bench regen repeat.csv --size 2048 --seconds 0.01 --json
    expect_methods trackmesh textbook plain-loop memset packed transport
    expect_text out '"size": 2048'
    mv out run.json
    expect_status 0 "$PROGRAM" bench compare run.json run.json
    expect_text out '0 slower, 0 faster'
}

test_regen_has_a_row_and_a_target_for_each_kind() {
    expect_status 0 "$PROGRAM" bench regen --group real --seconds 0.001
    [[ $(sed -n 's/.*textbook \/ trackmesh .* at least \(.*\): .*/\1/p' out | xargs) == \
        '3.5 3.5 3 2.5 2.5 1.5 1.5 1 5' ]]
    grep -E 'bytes that the mesh keeps / knots .* at most 200: ' out
}

test_a_file_has_no_targets() {
    expect_status 0 "$PROGRAM" bench regen "$SOURCE_DIR/examples/circuit.track.json" --seconds 0.001
    grep -E 'textbook / trackmesh = [0-9.]+ ±[0-9]+%$' out
}

test_the_other_benchmarks_check_their_output_and_give_their_ratios() {
    local arguments ratio
    while IFS='|' read -r arguments ratio; do
        read -ra arguments <<<"$arguments"
        expect_status 0 "$PROGRAM" bench "${arguments[@]}" --seconds 0.001
        expect_text out "$ratio"
        (($(LC_ALL=C.UTF-8 wc -L <out) <= 100))
    done <<END
surface $SOURCE_DIR/examples/pit-lane.track.json|surface / bare
edit --size 2000|rebuild / move-knot
roads --size 50|pick / pick-one-circuit
rays --size 5000|as a car drives
ground --size 20|footprint
laps --size 50000|trackmesh / read-only
race --size 3|its share of a frame
END
}

test_files_has_every_format_both_ways_and_leaves_nothing_behind() {
    mkdir temporary
    expect_status 0 env TMPDIR="$PWD/temporary" "$PROGRAM" bench files --size 100 --seconds 0.001
    local format
    for format in OBJ GLB CSV TUM GeoJSON .track.json; do
        expect_text out "writing $format of 100 rows"
    done
    for format in CSV KMZ KML SVG GPX GeoJSON .track.json VBO NMEA; do
        expect_text out "reading $format of 100 rows"
    done
    rmdir temporary
}

# vertex_counts ARGUMENT...: those of trackmesh, the textbook and the plain loop.
# On a ribbon, the textbook's is
# its count of triangles.
vertex_counts() {
    "$PROGRAM" bench regen "$@" --group real --seconds 0.001 --json |
        sed -n 's/.*"vertices": \([0-9]*\).*/\1/p' | xargs
}

test_the_textbook_gets_the_fewest_steps_that_give_as_many_triangles() {
    local profile ours textbook file=$SOURCE_DIR/examples/hairpin.track.json spans=24
    for profile in ribbon:2 road:16; do
        read -r ours textbook _ < <(vertex_counts "$file" --profile "${profile%:*}")
        ours=$((ours - ${profile#*:})) # a loop has a triangle for each vertex but its last section's
        ((ours > 0 && textbook >= ours && textbook - 2 * spans < ours))
    done
}

# Five spans have a length. At 10 steps each that is 100 triangles, and 2 more vertices a path.
test_regen_times_every_path_and_no_span_between_repeated_points() {
    printf '%s\n' path,x,y a,0,0 a,50,0 a,50,0 a,50,0 a,90,40 a,90,90 b,0,200 b,80,200 b,160,230 >two.csv
    [[ $(vertex_counts two.csv --open --subdivisions 10) == '104 100 '* ]]
}

test_edit_times_a_track_of_two_knots_in_a_table() {
    printf 'x,y\n0,0\n100,0\n' >short.csv
    expect_status 0 "$PROGRAM" bench edit short.csv --seconds 0.01
    expect_text out 'slowest_knot_us'
    expect_text out 'rebuild / move-knot'
    expect_text out 'append'
}

test_pick_leaves_out_a_peer_that_is_wrong_about_a_crossing() {
    printf 'x,y\n0,0\n100,100\n100,0\n0,100\n' >eight.csv
    expect_status 0 "$PROGRAM" bench pick eight.csv --closed --width 10 --size 800 --seconds 0.01 --json
    expect_methods trackmesh locate-mixed scan
    if ! grep -q 'build with libembree-dev' err; then
        expect_methods embree embree-8
        expect_text err 'GEOS is left out, as it disagrees'
    fi
}

test_pick_keeps_its_peers_where_junctions_have_rounded_corners() {
    expect_status 0 "$PROGRAM" bench pick "$SOURCE_DIR/examples/town.track.json" --seconds 0.001 --json
    expect_methods trackmesh scan
}

test_compare_reads_version_1_and_fails_on_a_regression_only() {
    sed 's/"p50": 2.0/"p50": 3.0/' "$sample" >slow.json
    expect_status 1 "$PROGRAM" bench compare "$sample" slow.json
    expect_text out 'SLOWER   +50%  regen trackmesh, size 1000000, 1 thread: 2 -> 3 ns/vertex'
    expect_text out '3 compared: 1 slower'
    expect_status 0 "$PROGRAM" bench compare - "$sample" <slow.json
    expect_text out '0 slower, 1 faster'
}

test_compare_goes_by_repeats_and_does_not_fail_when_it_cannot_tell() {
    local repeats=$SOURCE_DIR/tests/compat/bench-v1-repeats.json
    sed 's/"p50": 10.0/"p50": 13.0/' "$repeats" >slow.json
    expect_status 1 "$PROGRAM" bench compare "$repeats" slow.json
    expect_text out 'SLOWER   +30%  regen trackmesh real'
    sed 's/\[100, 101, 100, 99, 150, 151\]/[70, 70, 70, 70, 70, 70]/; s/1.4, 1.41/1, 1/' "$repeats" >other.json
    expect_status 0 "$PROGRAM" bench compare "$repeats" other.json
    expect_text out 'for 1 of those, the machine was too noisy to tell'
    sed 's/\[110,/[0,/' "$repeats" >bad.json
    expect_status 2 "$PROGRAM" bench compare "$repeats" bad.json
    expect_text err 'bad.json: results[1]'
}

test_compare_warns_of_another_machine_in_a_file_saved_on_windows() {
    sed '1s/^/\xef\xbb\xbf/; s/$/\r/; s/Sample CPU/Other CPU/' "$sample" >other.json
    expect_status 0 "$PROGRAM" bench compare "$sample" other.json
    expect_text err 'machines differ in "cpu"'
}

test_compare_names_what_is_wrong_with_a_file() {
    local edit
    while IFS='|' read -r edit message; do
        sed "$edit" "$sample" >bad.json
        expect_status 2 "$PROGRAM" bench compare "$sample" bad.json
        expect_text err "$message"
    done <<'END'
s/"version": 1/"version": 2/|bad.json: version 2 needs a later trackmesh
s/trackmesh-bench/trackmesh/|bad.json: this is not the output of bench --json
s/"p50": 16.0/"p50": -1/|bad.json: results[1]
s/"cores": 2/"cores": two/|bad.json:7:
s/"size": /&1/|no result in common
END
    expect_status 2 "$PROGRAM" bench compare "$sample" absent.json
    expect_text err 'absent.json: No such file'
}

test_bad_usage_is_refused_before_anything_runs() {
    expect_status 2 "$PROGRAM" bench regn
    expect_text err 'one of regen, edit, pick'
    expect_status 2 "$PROGRAM" bench regen --size 0
    expect_status 2 "$PROGRAM" bench regen --group long
    expect_text err 'steps'
    expect_status 2 "$PROGRAM" bench regen --group real --size 1000
    expect_text err 'only sizes takes --size'
    expect_status 2 "$PROGRAM" bench --group real
    expect_text err '--group needs a benchmark'
    expect_status 2 "$PROGRAM" bench --sweep
    expect_text err 'bench upload --sweep'
    expect_status 2 "$PROGRAM" bench regen --width 3
    expect_text err '--width needs a track file'
    expect_status 2 "$PROGRAM" bench regen --subdivisions 100000000
    expect_text err 'limit'
    expect_status 2 "$PROGRAM" bench compare "$sample"
}

run_all_tests
