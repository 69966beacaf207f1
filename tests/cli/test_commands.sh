#!/usr/bin/env bash
# info, export, pick, place and check, as a user runs them.
source "$(dirname "$0")/../support/test.sh"

examples=$SOURCE_DIR/examples

set_up() {
    printf 'x,y,width\n0,0,4\n50,0,4\n50,10,4\n0,10,4\n' >hook.csv
    printf 'x,y,z,width\n-20,0,0,4\n20,0,0,4\n20,20,3,4\n0,20,6,4\n0,-20,6,4\n' >bridge.csv
    printf 'x,y,z,width,path\n-9,0,0,4,0\n9,0,0,4,0\n0,-9,5,4,1\n0,9,5,4,1\n' >two.csv
}

# expect_columns FIELDS ROW...: the rows of `out` under its header, to a thousandth.
expect_columns() {
    tail -n +2 out | cut -d, -f"$1" | awk -F, -v OFS=, \
        '{ for (i = 1; i <= NF; i++) if ($i != "") $i = sprintf("%.3f", $i) + 0; print }' >found
    diff found <(printf '%s\n' "${@:2}")
}

expect_refusal() {
    expect_status 2 "$PROGRAM" "${@:2}"
    expect_text err "$1"
}

test_every_command_has_help_with_an_example_and_is_in_the_manuals() {
    local name option
    expect_status 0 "$PROGRAM" --help
    for name in $(sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p' out | tee names); do
        expect_status 0 "$PROGRAM" "$name" --version
        expect_text out 'trackmesh 2.'
        expect_status 0 "$PROGRAM" "$name" --help
        expect_text out 'Example:'
        cat out >>help
    done
    expect_text names check
    sed 's/\\-/-/g' "$SOURCE_DIR/docs/trackmesh.1" >manual
    cat "$SOURCE_DIR"/docs/*.md >pages
    grep -oE -- '^ +(-o, )?--[a-z-]+' help | grep -oE -- '--.*' | sort -u | while read -r option; do
        expect_text manual "$option"
        expect_text pages "$option"
    done
}

test_bad_usage_is_named() {
    expect_refusal 'neither a command nor a file' inof ../hook.csv
    expect_refusal 'a file is missing' info
    expect_refusal 'too many arguments' info ../hook.csv ../hook.csv
    expect_refusal 'info has no option --colour' info ../hook.csv --colour
    expect_refusal 'info has no option -o' info ../hook.csv -o x
    expect_refusal 'takes no value' info ../hook.csv --json=1
    expect_refusal '--width needs a value' info ../hook.csv --width
    expect_refusal '--width must be a number' info ../hook.csv --width 4m
    expect_refusal '--threads must be a whole number' info ../hook.csv --threads -1
    expect_refusal 'polyline or smooth, not "arc"' info ../hook.csv --curve arc
    expect_refusal 'not both' info ../hook.csv --open --closed
    expect_refusal 'none.csv: cannot read it: No such file' info none.csv
    expect_refusal '--gate needs --lap' info ../hook.csv --gate 0,0
    expect_refusal '-o OUT' export ../hook.csv
    expect_refusal 'either --at or --points' pick ../hook.csv
    expect_refusal '--at must be two numbers' pick ../hook.csv --at 1
    expect_refusal '--allow must be' check ../hook.csv --allow fol
}

test_info_gives_the_figures_of_a_mitred_corner() {
    expect_status 0 "$PROGRAM" info - --curve polyline --width 2 --json <<<$'0,0\n10,0\n10,10'
    expect_text out '"length": 20.0'
    expect_text out '"area": 40.0'
    expect_text out '"closed": false'
    expect_text out 'there is no header'
    [[ $(grep -c 'standard input: there is no header' err) == 1 ]]
}

test_info_gives_the_units_of_channels() {
    printf 'x,y,Speed (MPH),gear\n0,0,10,1\n9,0,20,2\n' >log.csv
    expect_status 0 "$PROGRAM" info log.csv --json
    expect_text out '"units": ['
    expect_status 0 "$PROGRAM" info log.csv
    grep -qiE '" \(mph\), "gear"$' out
}

test_shape_options_reach_the_mesh() {
    expect_status 0 "$PROGRAM" info ../hook.csv --subdivisions 5 --width 1 --isa baseline --threads 1
    expect_text out '32 vertices, 30 triangles (baseline, 1 thread)'
    expect_status 0 "$PROGRAM" export ../hook.csv --closed --frame transport --up y --profile tube \
        --columns y,x,- --format track.json -o -
    expect_text out '"closed": true'
    expect_text out '"frame": "transport"'
    expect_text out '"profile": "tube"'
    expect_text out '"position": [10, 0, 50]'
}

test_pick_answers_hits_and_misses_in_order() {
    expect_status 0 "$PROGRAM" pick ../hook.csv --curve polyline --points - <<<$'x,y\n5,9\n25,-5'
    expect_text out 'x,y,hit,path,s,d,z,margin,triangle'
    expect_columns 1-8 5,9,1,0,105,1,0,1 25,-5,0,0,25,-5,0,-3
    [[ $(tail -n 1 out) == *, ]]
    expect_status 0 "$PROGRAM" pick ../hook.csv --curve polyline --at 25,-5 --tolerance 3.1
    expect_columns 3 1
    expect_refusal 'standard input: line 3, column 2 (y)' pick ../hook.csv --points - <<<$'x,y\n0,0\n1,a'
}

test_the_highest_surface_wins_unless_a_journey_is_followed() {
    printf '%s\n' -6,0 -3,0 0,0 3,0 >journey.csv
    expect_status 0 "$PROGRAM" pick ../bridge.csv --curve polyline --points journey.csv
    expect_columns 7 0 0 6 0
    expect_status 0 "$PROGRAM" pick ../bridge.csv --curve polyline --points journey.csv --follow
    expect_columns 7 0 0 0 0
    expect_status 0 "$PROGRAM" pick ../two.csv --points journey.csv
    expect_columns 4 0 0 1 0
    expect_status 0 "$PROGRAM" pick ../two.csv --points journey.csv --follow
    expect_columns 4 0 0 0 0
}

test_pick_answers_a_row_before_the_next_arrives() {
    local row
    coproc "$PROGRAM" pick ../hook.csv --curve polyline --points -
    local picker=$COPROC_PID input=${COPROC[1]}
    printf 'x,y\n5,1\n' >&"$input"
    read -r -t 20 row <&"${COPROC[0]}"
    read -r -t 20 row <&"${COPROC[0]}"
    [[ $row == 5,1,1,0,* ]]
    exec {input}>&-
    wait "$picker"
}

test_place_undoes_pick() {
    expect_status 0 "$PROGRAM" place "$examples/circuit.track.json" --points - <<<$'250,-2\n1000,5'
    expect_text out 's,d,x,y,z'
    mv out placed.csv
    expect_status 0 "$PROGRAM" pick "$examples/circuit.track.json" --points placed.csv
    expect_columns 5,6 250,-2 1000,5
    expect_status 0 "$PROGRAM" place ../two.csv --at 1,1 --path 1
    expect_columns 3-5 -1,-8,5
    expect_refusal '--path must be' place ../two.csv --at 1,1 --path 2
}

test_pick_keeps_rows_aligned_and_their_own_columns() {
    expect_status 0 "$PROGRAM" pick ../hook.csv --curve polyline --keep-columns --points - \
        <<<$'x,y,driver\n5,1,"Lee, A"\n,,Kim\nnan,nan,Roy\n6,1,Ada'
    expect_text out 'x,y,hit,path,s,d,z,margin,triangle,input_x,input_y,driver'
    expect_text out ',5,1,"Lee, A"'
    expect_text out ',,,,,,,,,,,Kim'
    cut -d, -f5 out | diff - <(printf '%s\n' s 5 '' '' 6)
}

test_place_spaces_and_orients_places() {
    expect_status 0 "$PROGRAM" place ../two.csv --path 1 --every 6 --offset 2 --orient
    expect_text out 's,d,x,y,z,qx,qy,qz,qw'
    expect_columns 1,3,4 0,-2,-9 6,-2,-3 12,-2,3 18,-2,9
    expect_status 0 "$PROGRAM" place ../two.csv --path 1 --at 1,0 --orient
    expect_columns 6-9 0,0,0.707,0.707
    expect_status 0 "$PROGRAM" place ../hook.csv --curve polyline --closed --every 40
    expect_columns 1 0 40 80
    expect_refusal '--offset needs --every' place ../two.csv --at 1,0 --offset 2
    expect_refusal 'not both' place ../two.csv --at 1,0 --every 2
    expect_refusal 'over the limit' place ../two.csv --every 0.00001
}

test_a_gps_lap_lands_on_its_circuit() {
    printf 'lat,lon,width\n0,0,10\n0,0.01,10\n' >circuit.csv
    printf 'lat,lon\n0,0.005\n0,0.006\n' >lap.csv
    expect_status 0 "$PROGRAM" export circuit.csv -o circuit.track.json
    expect_status 0 "$PROGRAM" check circuit.track.json --line lap.csv
    expect_text out 'least margin 5.000 m'
    expect_status 0 "$PROGRAM" pick circuit.track.json --points - --point-columns lon,lat <<<0.005,0
    expect_columns 5 556.597
    expect_refusal 'no place on the Earth' pick ../hook.csv --points lap.csv
}

test_check_fails_on_a_problem_that_is_not_allowed() {
    expect_status 0 "$PROGRAM" check "$examples/circuit.track.json"
    expect_status 1 "$PROGRAM" check ../bridge.csv --curve polyline --allow kink --clearance 0 --json
    expect_text out '"kind": "crossing"'
    expect_text out 'clearance of 6.00 m'
    expect_status 0 "$PROGRAM" check ../bridge.csv --curve polyline --allow kink --allow jump,crossing
    expect_text out '(allowed)'
}

test_with_a_line_only_the_line_decides() {
    printf 'x,y\n5,0\n10,1.5\n15,0\n' >line.csv
    expect_status 0 "$PROGRAM" check ../hook.csv --curve polyline --line line.csv
    expect_text out kink
    expect_status 1 "$PROGRAM" check ../hook.csv --curve polyline --line line.csv --vehicle-width 2 --json
    expect_text out '"points": 3'
    expect_text out '"outside": 1'
    expect_text out '"min_margin": -0.5'
    expect_text out 'from s = 10.0 m to 10.0 m, by up to 0.5 m'
    expect_status 0 "$PROGRAM" check "$examples/circuit.track.json" --line "$examples/circuit-lap.csv"
}

test_check_says_where_each_line_comes_closest() {
    printf '%s\n' 0,5,0 1,10,1.5 2,15,0 >left.csv
    printf '%s\n' 7,5,-1.75 8,10,0 9,15,0 >right.csv
    local check=("$PROGRAM" check ../hook.csv --curve polyline --line-columns 'time,x,y')
    expect_status 0 "${check[@]}" --line left.csv --line right.csv
    expect_text out 'the left edge of path 0 at s = 10.0 m, by point 1 (10.000, 1.500), time 1.000 s'
    expect_text out 'the right edge of path 0 at s = 5.0 m, by point 0'
    expect_status 1 "${check[@]}" --line right.csv --line left.csv --vehicle-width 0.75 --json
    expect_text out '"points": 6'
    expect_text out '"min_margin": -0.125'
    expect_text out '"time": 7.0'
    expect_refusal '--line-columns needs --line' "${check[@]:1}"
}

test_a_gps_lap_is_not_checked_against_a_track_with_no_origin() {
    expect_refusal 'no place on the Earth' check ../hook.csv --line - <<<$'lat,lon\n47,11\n47,11.001'
}

test_check_knows_clearances_and_overlaps() {
    expect_status 0 "$PROGRAM" check ../two.csv --clearance 4.5
    expect_status 1 "$PROGRAM" check ../two.csv --clearance 5.5
    printf 'x,y,width,path\n-9,0,4,0\n9,0,4,0\n0,-9,4,1\n0,0,4,1\n' >tee.csv
    expect_status 1 "$PROGRAM" check tee.csv
    expect_text out 'overlap   8 m2 of the surface overlaps path 1'
    expect_status 0 "$PROGRAM" check tee.csv --allow overlap
    expect_status 0 "$PROGRAM" check tee.csv --allow crossing
}

test_check_counts_the_problems_that_it_does_not_list() {
    expect_status 1 "$PROGRAM" check ../bridge.csv --curve polyline --clearance 0 --list 1 --allow kink
    expect_text out 'and 2 more kinks (allowed)'
    expect_text out 'track: 4 problems'
}

test_an_option_that_a_later_one_overrides_is_named() {
    expect_status 0 "$PROGRAM" info ../hook.csv --width 3 --width 5
    expect_text err '--width 3 is ignored, as --width 5 follows it'
    expect_text out '5 m wide'
}

test_the_read_benchmark_checks_its_own_result() {
    expect_status 0 "$PROGRAM" bench read --size 1000
    expect_text out '/ strtod, both at 1000 = '
}

run_all_tests
