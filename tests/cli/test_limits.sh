#!/usr/bin/env bash
# Input that asks for too much is refused within 1 GB and 10 s of processor time.
source "$(dirname "$0")/../support/test.sh"

circuit=$SOURCE_DIR/examples/circuit.track.json

expect_refusal() (
    ulimit -v 1000000 -t 10
    expect_status 2 "$PROGRAM" "${@:2}"
    expect_text err "$1"
)

endless() {
    printf '%s' "$1"
    tr '\0' "$2" </dev/zero 2>/dev/null || true
}

test_options_that_ask_for_too_much() {
    expect_refusal --subdivisions info "$circuit" --subdivisions 2000000000
    expect_refusal vertices info "$circuit" --subdivisions 100000000
    expect_refusal --max-error info "$circuit" --max-error 1e-30
    expect_refusal --width info "$circuit" --width 1e300
    expect_refusal --size render "$circuit" --size 100000x100000 -o a.png
    expect_refusal rows export "$circuit" --step 1e-8 -o a.csv
}

test_paths_that_pass_the_limit_together() {
    seq 0 1999 | awk '{ print "0," 20 * $1 "," $1; print "9000," 20 * $1 "," $1 }' >roads.csv
    expect_refusal 'the paths together' info roads.csv --columns x,y,path --subdivisions 100000
}

test_huge_coordinates() {
    expect_refusal 'too large' info - <<<$'x,y\n0,0\n1e300,0'
    expect_refusal 'too large' pick "$circuit" --points - <<<$'x,y\n1e300,0'
    expect_refusal --at pick "$circuit" --at 1e300,0
}

test_endless_lines_and_brackets() {
    expect_refusal nested info - < <(endless '' '[')
    expect_refusal 'over the limit' info - < <(endless $'x,y\n' 1)
    expect_refusal 'over the limit' info - < <(endless '{"paths": "' ,)
    expect_refusal 'over the limit' info - < <(endless '{"paths": ' 1)
    expect_refusal 'over the limit' info - < <(endless '<gpx><name>' a)
    expect_refusal 'over the limit' info - < <(endless '' ' ')
    expect_refusal 'over the limit' pick "$circuit" --points - < <(endless '' 1)
    expect_refusal 'not UTF-8 text' info /dev/zero
}

test_expanding_entities() {
    local level entities='<!ENTITY e0 "track">'
    for level in {1..30}; do
        entities+="<!ENTITY e$level \"&e$((level - 1));&e$((level - 1));\">"
    done
    expect_refusal entities info - <<<"<!DOCTYPE gpx [$entities]><gpx>&e30;</gpx>"
}

test_points_stream_in_less_memory_than_they_fill() {
    local row
    row=1,1,$(printf '%01000d' 0)
    (ulimit -d 50000 && exec "$PROGRAM" pick "$circuit" --threads 1 --points - --point-columns x,y) \
        < <(yes "$row" | head -n 100000 || true) | wc -l >count
    [[ $(<count) == 100001 ]]
}

run_all_tests
