#!/usr/bin/env bash
# Khronos's validator finds no error or warning in what export writes.
source "$(dirname "$0")/../support/test.sh"

examples=$SOURCE_DIR/examples
validator=$SOURCE_DIR/tests/gltf

if [[ ! -d $validator/node_modules ]]; then
    echo "skipped: run 'npm ci' in tests/gltf"
    exit 77
fi

test_every_profile_is_valid() {
    local profile track
    printf 'x,y,path\n500000,5400000,0\n500030,5400000,0\n500001,5400002,0\n0,0,1\n5,5,1\n' >far.csv
    for profile in ribbon road circuit tube rails "$examples/barriers.profile.json"; do
        for track in "$examples"/{hairpin,coaster}.track.json; do
            "$PROGRAM" export "$track" --profile "$profile" --max-error 0.05 \
                -o "${track##*/}-${profile##*/}.glb"
        done
        "$PROGRAM" export far.csv --profile "$profile" --curve polyline --width 2 \
            -o "far-${profile##*/}.glb"
    done
    node "$validator/validate.js" ./*.glb
}

test_what_a_game_needs_is_valid() {
    local profile
    for profile in ribbon road "$examples/barriers.profile.json"; do
        "$PROGRAM" export "$examples/pit-lane.track.json" --profile "$profile" --max-error 0.1 \
            --collider --line "$examples/circuit-lap.csv" -o "${profile##*/}.glb"
    done
    "$PROGRAM" export "$examples/pit-lane.track.json" --max-error 0.1 --axes z-up --tile 10 -o z.glb
    "$PROGRAM" export "$examples/parkland.track.json" --max-error 0.1 --collider -o parkland.glb
    "$PROGRAM" export "$examples/town.track.json" --max-error 0.1 --axes z-up -o town.glb
    "$PROGRAM" export "$examples/hairpin.track.json" --profile road --kerbs-on-bends --junctions \
        --max-error 0.05 -o hairpin.glb
    node "$validator/validate.js" ./*.glb
}

test_ground_and_supports_are_valid_and_only_there_when_asked_for() {
    local name
    "$PROGRAM" export "$examples/coaster.track.json" --max-error 0.1 --ground --collider -o coaster.glb
    for name in ground ground-colonly supports supports-colonly; do
        grep -aq "\"name\":\"$name\"" coaster.glb
    done
    printf 'x,y,z\n500000,5400000,90\n500030,5400000,92\n500060,5400020,95\n' >far.csv
    "$PROGRAM" export far.csv --width 6 --ground --axes z-up --tile 5 -o far.glb
    "$PROGRAM" export far.csv --width 6 -o bare.glb
    expect_status 1 grep -aq '"ground"' bare.glb
    node "$validator/validate.js" ./*.glb
}

test_a_profile_that_doubles_back_has_unit_normals() {
    echo '{"outlines": [{"points": [{}, {"across": 1, "smooth": true}, {}]}]}' >flat.json
    "$PROGRAM" export "$examples/hairpin.track.json" --profile flat.json --max-error 0.5 -o flat.glb
    node "$validator/validate.js" flat.glb
}

test_the_validator_notices_a_damaged_file() {
    "$PROGRAM" export "$examples/hairpin.track.json" -o whole.glb
    LC_ALL=C sed 's/"VEC2"/"VEC4"/' whole.glb >damaged.glb
    expect_status 1 node "$validator/validate.js" damaged.glb
    expect_text err ACCESSOR
}

run_all_tests
