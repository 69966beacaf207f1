"""Writing loses none of the user's files, and takes in none that it should not."""

import json
from pathlib import Path
from typing import Any

import pytest

import trackmesh

pytestmark = pytest.mark.filterwarnings("ignore:the unknown key .* has no effect")


def store(file: Path, **path_keys: Any) -> Path:
    knots = [{"position": [x, 0], "width": 4, "id": 2**60 + x} for x in (0, 10, 20, 30)]
    file.write_text(json.dumps({"paths": [{"knots": knots, **path_keys}]}))
    return file


def test_no_input_is_replaced(tmp_path: Path) -> None:
    log, profile = tmp_path / "log.csv", tmp_path / "profile.json"
    texts = {log: "x,y,width\n0,0,4\n9,0,4\n", profile: '{"base": "road"}'}
    for file, text in texts.items():
        file.write_text(text)
    track = trackmesh.read(log, profile=profile).shape(reverse=True)
    for file, text in texts.items():
        with pytest.raises(trackmesh.InputError, match="never overwritten"):
            track.write(file, force=True)
        assert file.read_text() == text


def test_a_file_that_has_changed_is_replaced_only_by_force(tmp_path: Path) -> None:
    file = store(tmp_path / "a.track.json")
    track = trackmesh.read(file)
    store(file, name="another's work")
    with pytest.raises(trackmesh.InputError, match="has changed"):
        track.write(file)
    assert "another's work" in file.read_text()
    track.write(file, force=True)
    assert "another's work" not in file.read_text()


def test_own_keys_are_kept_or_warned_of(tmp_path: Path) -> None:
    file = store(tmp_path / "a.track.json", lanes=2.0)
    trackmesh.read(file).shape(reverse=True).write(file)
    path = json.loads(file.read_text())["paths"][0]
    assert repr(path["lanes"]) == "2.0"
    assert [knot["id"] - 2**60 for knot in path["knots"]] == [30, 20, 10, 0]
    with pytest.warns(trackmesh.Notice, match="cannot be kept"):
        trackmesh.read(file).fit(1).write(tmp_path / "b.track.json")


def test_a_texture_from_outside_needs_its_folder_named(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    photo = b"\xff\xd8\xffprivate"
    (tmp_path / "photo.jpg").write_bytes(photo)
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    profile = {"base": "road", "materials": {"asphalt": {"texture": "../photo.jpg"}}}
    file = store(Path("a.track.json"), profile=profile)
    with pytest.raises(trackmesh.InputError, match="outside"):
        trackmesh.read(file).write("a.glb")
    trackmesh.read(file).write("a.glb", textures_from=tmp_path)
    trackmesh.read(file, textures_from=tmp_path).write("b.glb")
    assert photo in Path("a.glb").read_bytes()
    assert photo in Path("b.glb").read_bytes()


def test_ground_is_a_keyword_and_a_height_map_tells_its_place(tmp_path: Path) -> None:
    track = trackmesh.read(store(tmp_path / "a.track.json"), ground=True)
    assert track.write(tmp_path / "a.obj") is None
    assert "o ground" in (tmp_path / "a.obj").read_text()
    track.shape(ground=False).write(tmp_path / "a.obj")
    assert "o ground" not in (tmp_path / "a.obj").read_text()
    place = track.write(tmp_path / "a.png", step=2)
    assert place is not None
    assert place["max"][0] - place["min"][0] == 2 * (place["side"] - 1)
