#!/usr/bin/env bash
# A JPEG's EXIF orientation, in pictures and in exports. ImageMagick says what is upright.
# shellcheck source=tests/support/test.sh
source "$SOURCE_DIR/tests/support/test.sh"
unset DISPLAY WAYLAND_DISPLAY

# write_jpeg ORIENTATION: four colours, in a picture that is wider than it is high.
write_jpeg() {
    convert -size 48x32 xc:red -fill lime -draw 'rectangle 24,0 47,15' -fill blue \
        -draw 'rectangle 0,16 23,31' -fill white -draw 'rectangle 24,16 47,31' \
        -sampling-factor 1x1 plain.jpg
    {
        printf '\xff\xd8\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0'
        printf '%b\0\0\0\0\0\0' "\\0$(printf %o "$1")"
        tail -c +3 plain.jpg
    } >tagged.jpg
    convert tagged.jpg -auto-orient -strip upright.png
}

# expect_alike A B
expect_alike() {
    [[ $(identify -format %wx%h "$1") == "$(identify -format %wx%h "$2")" ]]
    [[ $(convert "$1" "$2" -compose difference -composite -format '%[fx:mean<0.03]' info:) == 1 ]]
}

# write_track KEYS PATH_KEYS
write_track() {
    cat >track.track.json <<<"{\"format\": \"trackmesh\", \"version\": 1, $1 \"paths\": [{$2 \"knots\":
        [{\"position\": [0, 0, 0], \"width\": 1}, {\"position\": [40, 0, 0], \"width\": 1}]}]}"
}

test_an_exported_texture_is_upright_in_all_eight_orientations_and_with_a_senseless_one() {
    write_track '' '"profile": {"materials": {"asphalt": {"texture": "tagged.jpg"}},
        "outlines": [{"points": [{"anchor": "left"}, {"anchor": "right"}]}]},'
    for orientation in 1 2 3 4 5 6 7 8 9; do
        write_jpeg $orientation
        expect_status 0 "$PROGRAM" export track.track.json -o out.obj
        texture=$(sed -n 's/^map_Kd //p' out.mtl)
        expect_alike "$texture" upright.png
        [[ $(identify -format '%[orientation]' "$texture") =~ TopLeft|Undefined|Unrecognized ]]
        expect_status 0 "$PROGRAM" export track.track.json -o out.glb
        start=$(LC_ALL=C grep -obUaP '\xff\xd8\xff' out.glb | cut -d: -f1 | sed -n 1p)
        cmp --ignore-initial="$start:0" --bytes="$(stat -c %s "$texture")" out.glb "$texture"
    done
}

test_a_picture_on_the_ground_is_drawn_upright() {
    write_jpeg 6
    for picture in tagged.jpg upright.png plain.jpg; do
        write_track "\"picture\": {\"file\": \"$picture\", \"centre\": [20, 0, 0], \"width\": 20, \"opacity\": 1}," ''
        expect_status 0 "$PROGRAM" render track.track.json --view top --quality plain --size 90x90 \
            -o "of-$picture.png"
    done
    expect_alike of-tagged.jpg.png of-upright.png.png
    [[ $(convert of-plain.jpg.png of-upright.png.png -compose difference -composite \
        -format '%[fx:mean>0.05]' info:) == 1 ]]
}

run_all_tests
