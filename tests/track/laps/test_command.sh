#!/usr/bin/env bash
# trackmesh laps, and the shape options that turn a log into a circuit.
# shellcheck source=tests/support/test.sh
source "$SOURCE_DIR/tests/support/test.sh"

# A circle of radius 100 at 10 Hz: a run-up, a lap at 20 m/s, a lap at 25 m/s and a run-out.
set_up() {
    log=$PWD/log.csv
    awk 'BEGIN {
        pi = atan2(0, -1)
        print "time,x,y,speed,\"=odd, name\""
        for (row = 0; row < 620; row++) {
            late = row / 10 - 2.5 - 10 * pi
            speed = late < 0 ? 20 : 25
            turn = late * speed / 100
            printf "%.1f,%.4f,%.4f,%d,1\n", row / 10, 100 * cos(turn), 100 * sin(turn), speed
        }
    }' >"$log"
}

test_the_table_lists_whole_laps() {
    expect_status 0 "$PROGRAM" laps "$log" --gate 100,0 --sectors 2
    expect_text out "31.41"
    expect_text out "12.56"
    expect_text out ", lap 2"
    expect_text out "gate   100.0,0.0 (as given)"
    [[ ! -s err ]]
}

test_json_numbers_laps_through_all_logs() {
    expect_status 0 "$PROGRAM" laps "$log" "$log" --gate 100,0 --json
    tr -d ' \n' <out >flat
    expect_text flat "{\"lap\":4,\"file\":\"$log\",\"start\":33.91"
    expect_text flat '"top_speed":25.0,"sectors":[8.3'
    expect_text flat '"best":2,"ideal":25.13'
    expect_text flat '"gate":{"x":100.0,"y":0.0,"source":"option"'
}

test_the_delta_is_csv_with_both_laps_channels() {
    expect_status 0 "$PROGRAM" laps "$log" --gate 100,0 --delta 1,best --step 100
    expect_text out "s,time_a,time_b,delta,speed_a,\"'=odd, name_a\",speed_b,\"'=odd, name_b\""
    [[ $(wc -l <out) == 8 && $(tail -n 1 out) == 628.*,31.41*,25.13*,-6.2[78]* ]]
}

test_corners_and_the_report_add_up_to_the_gap() {
    cp "$SOURCE_DIR/examples/circuit-session.csv" "<b>.csv"
    expect_status 0 "$PROGRAM" laps "<b>.csv" --corners best,2 --report page.html
    expect_text out "corner,s,turn,time_a,time_b,delta,brake_s_a,brake_s_b,min_speed_a,min_speed_b,"
    local gap
    gap=$(awk -F, '{ sum += $6 } END { printf "%.2f", sum }' out)
    expect_status 0 "$PROGRAM" laps "<b>.csv"
    expect_text out "+$gap"
    expect_text page.html "Lap B is $gap"
    expect_text page.html "lap 2 in &#60;b&#62;.csv"
    expect_status 2 "$PROGRAM" laps "$log" --report "$log"
    expect_text err "is an input"
}

test_a_log_without_a_whole_lap_says_so() {
    head -n 200 "$log" >short.csv
    expect_status 0 "$PROGRAM" laps short.csv --json
    tr -d ' \n' <out >flat
    expect_text flat '{"laps":[],"best":null,"ideal":null,"gate":null}'
    expect_status 2 "$PROGRAM" info short.csv --lap best
    expect_text err "short.csv: there is no whole lap"
}

test_a_log_from_another_place_is_named() {
    awk -F, -v OFS=, 'NR > 1 { $2 += 5000 } 1' "$log" >elsewhere.csv
    expect_status 0 "$PROGRAM" laps "$log" elsewhere.csv "$log" --gate 100,0
    [[ $(<err) == "trackmesh: elsewhere.csv has no whole lap at this gate" ]]
}

test_options_that_cannot_apply_are_refused() {
    expect_status 2 "$PROGRAM" laps "$log" --delta 1,3
    expect_text err "there is no lap 3"
    expect_status 2 "$PROGRAM" laps "$log" --delta 0,1
    expect_text err "--delta must be two laps"
    expect_status 2 "$PROGRAM" laps "$log" --fit 1
    expect_text err "needs --track"
    expect_status 2 "$PROGRAM" info "$log" --lap first
    expect_text err "--lap must be"
    expect_status 2 "$PROGRAM" info "$log" --start 5
    expect_text err "--start needs a loop"
}

test_a_log_becomes_a_circuit_that_times_it() {
    expect_status 0 "$PROGRAM" export "$log" --lap best --gate 100,0 --fit 0.05 --flat --width 8 \
        -o circuit.track.json
    expect_status 0 "$PROGRAM" info circuit.track.json
    expect_text out "closed"
    expect_text out "length      628."
    expect_status 0 "$PROGRAM" laps "$log" --track circuit.track.json
    expect_text out "25.13"
    expect_text out "the start of the track"
}

run_all_tests
