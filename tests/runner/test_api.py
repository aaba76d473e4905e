import inspect
import re

import pytest
from runner.harness import save, toy

import cpsolve


def test_the_manual_lists_exactly_the_public_names(root):
    manual = (root / "docs" / "api.md").read_text("utf-8")
    assert sorted(re.findall(r"(?m)^## `(\w+)`", manual)) == sorted(cpsolve.__all__)
    for parameter in inspect.signature(cpsolve.solve).parameters:
        assert f"`{parameter}`" in manual


def test_the_manuals_example_runs(root, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    manual = (root / "docs" / "api.md").read_text("utf-8")
    example = re.search(r"(?s)```python\n(.*?)```", manual)[1]
    exec(example, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*  # (.*)", example)


@pytest.mark.usefixtures("toys")
def test_solutions_can_be_streamed():
    seen = []
    result = cpsolve.solve(cpsolve.load(save("a.toml"), size=3), all=True, on_solution=seen.append)
    assert seen == [{"number": 0}, {"number": 1}, {"number": 2}]
    assert (result.count, result.solutions) == (3, seen[:1])


@pytest.mark.usefixtures("toys")
@pytest.mark.parametrize(
    "options",
    [
        {"count": True, "all": True},
        {"engine": "fast"},
        {"time_limit": 0},
        {"time_limit": float("nan")},
        {"workers": 0},
        {"seed": -1},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(cpsolve.InputError):
        cpsolve.solve(toy(), **options)


@pytest.mark.usefixtures("toys")
def test_a_bad_override_names_its_key_and_no_flag():
    with pytest.raises(cpsolve.InputError, match=r"^size: expected a whole number") as caught:
        cpsolve.load(save("a.toml"), size="big")
    assert (caught.value.file, caught.value.key) == (None, "size")
