#!/usr/bin/env bash
# Files as people name them on Windows: in any script, with drives, backslashes and wildcards.
source "$(dirname "$0")/../support/test.sh"

circuit=$SOURCE_DIR/examples/circuit.track.json

# Wine shows the root as drive Z.
on_drive() {
    echo "Z:${1//\//\\}"
}

# textured FILE TEXTURE
textured() {
    printf '{"paths": [{"profile": {"base": "road", "materials": {"asphalt": {"texture": "%s"}}},
        "knots": [{"position": [0, 0], "width": 8}, {"position": [40, 0]}]}]}' "$2" >"$1"
}

set_up() {
    printf 'x,y,width\r\n0,0,4\r\n30,40,4\r\n' >line.csv
    "$PROGRAM" export line.csv -o sample.obj
    { cat sample-asphalt.png && echo "a mark of the user's"; } >marked.png
}

test_every_command_takes_names_in_any_script() {
    local folder='трасса 鈴鹿' name='πίστα-مسار-🏁'
    local file=$folder\\$name
    mkdir "$folder"
    cp "$SOURCE_DIR/examples/circuit-session.csv" "$folder/$name.csv"
    expect_status 0 "$PROGRAM" export "$circuit" -o "$file.track.json"
    expect_status 0 "$PROGRAM" info "$file.track.json"
    expect_status 0 "$PROGRAM" check "$file.track.json"
    expect_status 0 "$PROGRAM" export "$file.track.json" -o "$file.obj"
    [[ -s $folder/$(sed -n 's/^mtllib //p' "$folder/$name.obj") ]]
    expect_status 0 "$PROGRAM" pick "$file.track.json" --points "$file.csv"
    expect_status 0 "$PROGRAM" place "$file.track.json" --at 1,0
    expect_status 0 "$PROGRAM" laps "$file.csv" --report "$file.html"
    expect_text "$folder/$name.html" "$name.csv"
    expect_status 0 "$PROGRAM" render "$file.track.json" --size 64x64 --color height -o "$file.png"
    [[ $(file --brief "$folder/$name.png") == 'PNG image data, 64 x 64'* ]]
    expect_status 0 "$PROGRAM" verify --strategy worker --workload drag --report "$file.html"
    expect_text "$folder/$name.html" Wine
    expect_status 0 "$PROGRAM" bench edit "$file.track.json" --seconds 0.001
    expect_status 2 "$PROGRAM" info "$file.gpx"
    expect_text err "$file.gpx: cannot read it: No such file"
}

test_a_wildcard_is_expanded() {
    cp ../line.csv дорога.csv
    expect_status 0 "$PROGRAM" info '*.csv' --json
    expect_text out '"length": 50.0'
}

test_standard_streams_pass_every_byte() {
    "$PROGRAM" export "$circuit" -o a.glb
    "$PROGRAM" export - --format glb -o - <"$circuit" | cmp - a.glb
}

test_an_input_is_known_under_any_name() {
    local name
    cp ../line.csv line.csv
    ln line.csv hard.csv
    for name in LINE.CSV '.\line.csv' "$(on_drive "$PWD/line.csv")" line.csv. hard.csv; do
        expect_status 2 "$PROGRAM" export line.csv --format csv -o "$name"
        expect_text err 'never overwritten'
    done
    WINEPATH=$BINARY_DIR/unzipped/bin expect_status 2 wine cmd /c 'trackmesh export - -o line.csv <hard.csv'
    cmp line.csv ../line.csv
}

test_a_saved_track_names_its_texture_so_that_any_system_finds_it() {
    mkdir -p pictures saved
    cp ../marked.png pictures/асфальт.png
    textured a.track.json 'pictures\\асфальт.png'
    expect_status 0 "$PROGRAM" export a.track.json -o "$(on_drive "$PWD/saved/b.track.json")"
    expect_text saved/b.track.json '"../pictures/асфальт.png"'
    expect_status 0 "$PROGRAM" export 'saved\b.track.json' -o b.glb
    expect_text b.glb "a mark of the user's"
}

test_a_texture_outside_is_refused_however_it_is_spelt() {
    local name whole
    whole=$(on_drive "$scratch/marked.png")
    for name in '..\\marked.png' '../marked.png' "${whole//\\/\\\\}" "Z:$scratch/marked.png" \
        'Z:..\\marked.png' 'none\\..\\..\\marked.png'; do
        textured a.track.json "$name"
        expect_status 2 "$PROGRAM" export a.track.json -o a.glb
        expect_text err outside
        expect_status 0 "$PROGRAM" export a.track.json -o b.glb --textures-from ..
        expect_text b.glb "a mark of the user's"
    done
}

test_a_failed_save_leaves_nothing() {
    expect_status 3 "$PROGRAM" export "$circuit" -o 'missing\a.glb'
    expect_text err 'missing\a.glb: cannot write it'
    expect_status 0 "$PROGRAM" export "$circuit" --format glb -o NUL
    [[ $(ls -A) == $'err\nout' ]]
}

run_all_tests
