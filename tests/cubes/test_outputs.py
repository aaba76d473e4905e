from xml.etree import ElementTree

import pytest
from formulas import exported_model

import cpsolve
from cpsolve.models.cubes import KIND


@pytest.mark.parametrize(
    "name", ["instant-insanity", "macmahon-cubes", "magnetic-super-dice-style"]
)
def test_each_bundled_count_is_proved(cli, cli_json, name):
    result = cli_json("solve", name, "--count", "--proof", "proof.zip")
    assert (result["count"], result["evidence"]) == (cpsolve.load(name).expect.count, "certificate")
    assert cli("verify", "proof.zip").exit_code == 0


def test_the_exported_clauses_spell_out_a_solution(cli, tmp_path):
    assert cli("export", "instant-insanity", "stack.cnf").exit_code == 0
    cubes = [name.split()[3:] for name in exported_model(tmp_path / "stack.cnf")]
    assert [sorted(side) for side in zip(*cubes, strict=True)][2:] == [list("bgrw")] * 4


def test_the_picture_unfolds_a_cube_and_keeps_text_as_text():
    keys = {"kind": "cubes", "name": "<i>", "box": [1, 1, 1], "cubes": {"<b>": 'T<LRF"'}}
    puzzle = cpsolve.load(keys, show={"top": "T", "front": "F"})
    sheet = ElementTree.fromstring(KIND.picture(puzzle.instance, cpsolve.solve(puzzle), ".svg"))
    texts = sheet.iter("{http://www.w3.org/2000/svg}text")
    at = {text.text: (float(text.get("x")), float(text.get("y"))) for text in texts}
    assert {"<i>", "<b>"} <= set(at)
    assert sorted('"FLR', key=at.get) == list('LFR"')
    assert at["T"][0] == at["F"][0] == at["<"][0] and at["T"] < at["F"] < at["<"]


@pytest.mark.parametrize(
    ("faces", "red"),
    [("rgbbww", True), ("Red black teal x x x", True), ("rgbBww", False), ("pqrstu", False)],
)
def test_a_face_has_the_colour_that_its_label_plainly_names(faces, red):
    puzzle = cpsolve.load({"kind": "cubes", "box": [1, 1, 1], "cubes": {"a": faces}})
    assert ("#f2766b" in KIND.picture(puzzle.instance, cpsolve.solve(puzzle), ".svg")) == red
