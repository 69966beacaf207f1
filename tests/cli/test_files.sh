#!/usr/bin/env bash
# No command replaces one of its inputs, or takes in files that a track has no business naming.
source "$(dirname "$0")/../support/test.sh"

set_up() {
    printf 'time,x,y,width\n0,0,0,4\n1,50,0,4\n2,50,30,4\n' >log.csv
    "$PROGRAM" export log.csv -o sample.obj
}

# track FILE PATH_KEYS [TRACK_KEYS]: each list of keys ends in a comma.
track() {
    printf '{%s "paths": [{%s "knots": [%s, %s]}]}' "${3:-}" "$2" \
        '{"position": [0, 0], "width": 8}' '{"position": [40, 0], "width": 8}' >"$1"
}

# textured FILE TEXTURE [MATERIAL]
textured() {
    track "$1" "\"profile\": $(profile "${@:2}"),"
}

profile() {
    printf '{"base": "road", "materials": {"%s": {"texture": "%s"}}}' "${2:-asphalt}" "$1"
}

picture() {
    cp "$scratch/sample-asphalt.png" "$1"
    echo "a mark of the user's" >>"$1"
}

# expect_refusal TEXT ARGUMENT...
expect_refusal() {
    expect_status 2 timeout 60 "$PROGRAM" "${@:2}"
    expect_text err "$1"
}

# expect_spared FILE ARGUMENT...
expect_spared() {
    cp "$1" before
    expect_refusal "never overwritten" "${@:2}"
    cmp "$1" before
}

test_an_export_replaces_no_input_under_any_name() {
    local name
    cp ../log.csv .
    ln -s log.csv soft.csv
    ln log.csv hard.csv
    for name in log.csv "$PWD/./log.csv" soft.csv hard.csv; do
        expect_spared log.csv export log.csv -o "$name"
        expect_spared log.csv export log.csv -o "$name" --format track.json
        expect_spared log.csv export ../log.csv --line log.csv -o "$name" --format glb
    done
    expect_spared log.csv export - -o log.csv <soft.csv
    expect_status 2 bash -c '"$@" >>hard.csv' - "$PROGRAM" export log.csv --format csv -o -
    cmp log.csv ../log.csv

    echo '{"base": "road"}' >own.json
    track a.track.json '"profile": "own.json",'
    expect_spared own.json export log.csv --profile own.json -o own.json
    expect_spared own.json export a.track.json -o own.json
    expect_spared a.track.json export a.track.json --format csv -o a.track.json
    echo '{"type": "LineString", "coordinates": [[11, 47], [11.001, 47]]}' >map.json
    expect_spared map.json export map.json -o map.json
}

test_the_files_beside_an_obj_replace_no_input() {
    cp ../log.csv .
    ln -s log.csv a.mtl
    expect_spared log.csv export log.csv -o a.obj
    [[ ! -e a.obj && ! -e a-asphalt.png ]]

    picture b-asphalt.png
    textured kerb.track.json b-asphalt.png kerb
    expect_spared b-asphalt.png export kerb.track.json -o b.obj
    textured same.track.json b-asphalt.png
    expect_status 0 "$PROGRAM" export same.track.json -o b.obj
    cmp b-asphalt.png before
}

test_a_picture_or_a_report_replaces_no_input() {
    cp ../log.csv log
    picture plan.png
    track traced.track.json "" '"picture": {"file": "plan.png", "width": 50},'
    textured textured.track.json plan.png
    expect_spared log render log -o log
    expect_spared log render ../log.csv --line log -o log
    expect_spared plan.png render traced.track.json -o plan.png
    expect_spared plan.png render textured.track.json -o plan.png
    expect_spared log bench regen log --report log
}

test_a_track_file_replaces_itself_unless_keys_would_be_lost() {
    track a.track.json '"profile": {"base": "road", "cost": 3},'
    expect_status 0 "$PROGRAM" export a.track.json --width 5 -o a.track.json
    expect_text a.track.json '"width": 5'
    expect_refusal "cannot be kept" export a.track.json --profile tube -o a.track.json
    expect_text a.track.json '"cost": 3'
    expect_status 0 "$PROGRAM" export a.track.json --profile tube -o b.track.json
    expect_text err '{"cost": 3} cannot be kept'
}

test_only_textures_under_the_allowed_folders_are_embedded() {
    local name
    mkdir work theirs theirs-private
    picture theirs-private/photo.png
    ln -s ../theirs-private/photo.png theirs/link.png
    ln -s ../theirs-private theirs/folder
    cd work
    for name in ../theirs-private/photo.png "$PWD/../theirs-private/photo.png" link.png \
        folder/photo.png; do
        textured ../theirs/a.track.json "$name"
        expect_refusal outside export ../theirs/a.track.json -o a.glb
        expect_refusal outside export ../theirs/a.track.json -o a.obj --textures-from ../theirs
        [[ ! -e a.glb && ! -e a-asphalt.png ]]
        expect_status 0 "$PROGRAM" export ../theirs/a.track.json -o b.glb \
            --textures-from ../theirs-private
        expect_text b.glb "a mark of the user's"
    done
    picture ../theirs/own.png
    picture here.png
    for name in own.png ../work/here.png; do
        textured ../theirs/a.track.json "$name"
        expect_status 0 "$PROGRAM" export ../theirs/a.track.json -o b.glb
        expect_text b.glb "a mark of the user's"
    done
}

test_a_profile_file_outside_is_read_only_if_the_user_names_it() {
    mkdir work other
    picture other/photo.png
    profile photo.png >other/p.json
    cd work
    track a.track.json '"profile": "../other/p.json",'
    expect_refusal outside export a.track.json -o b.track.json
    expect_status 0 "$PROGRAM" info a.track.json --textures-from ../other
    expect_status 0 "$PROGRAM" export "$scratch/log.csv" --profile ../other/p.json -o a.glb
    expect_text a.glb "a mark of the user's"
    profile ../other/photo.png >p.json
    track a.track.json '"profile": "p.json",'
    expect_refusal outside export a.track.json -o a.glb
}

test_a_pipe_that_a_track_names_is_not_waited_for() {
    mkfifo pipe
    textured a.track.json pipe
    expect_refusal "not a regular file" export a.track.json -o a.glb
    track b.track.json '"profile": "pipe",'
    expect_refusal "not a regular file" info b.track.json
    track c.track.json "" '"picture": {"file": "pipe", "width": 50},'
    for name in a c; do
        expect_status 0 timeout 60 "$PROGRAM" render $name.track.json --size 64x64 -o a.png
        expect_text err "not a regular file"
    done
}

test_a_rendered_picture_shows_nothing_from_outside() {
    local name render=("$PROGRAM" render --size 160x120 --view top)
    mkdir work
    picture photo.png
    cd work
    track plain.track.json '"profile": "road",'
    textured a.track.json ../photo.png
    track b.track.json '"profile": "road",' '"picture": {"file": "../photo.png", "width": 90},'
    "${render[@]}" plain.track.json -o plain.png
    for name in a b; do
        expect_status 0 "${render[@]}" $name.track.json -o a.png
        expect_text err "photo.png is not drawn"
        cmp a.png plain.png
        expect_status 0 "${render[@]}" $name.track.json -o a.png --textures-from ..
        expect_status 1 cmp a.png plain.png
    done
}

run_all_tests
