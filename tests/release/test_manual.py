"""The manual's examples work as printed. Each page is followed in order, in an empty folder.

A block under a line that holds only a file's name is saved as that file. Commands in a `console`
block are run, and the lines under each must appear in its output, with … for anything. Those in
an `sh` block take long or need a cluster, and are only parsed.
"""

import re
import shlex
import tomllib
from contextlib import suppress
from pathlib import Path

import click
import pytest
from release.surface import commands

import cpsolve

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NEEDS_ITS_PLUG_IN = "adding-a-kind.md"  # tests/runner/test_adding_a_kind.py follows that page.

BLOCK = re.compile(r"(?ms)(?:^`([\w./-]+\.\w+)`\n\n)?^```(\w*)\n(.*?)^```$")
STEP = re.compile(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)")
COMMANDS = dict(commands())


def words_of(line):
    """What is piped in, cpsolve's arguments, and the file that takes its output."""
    words, piped, file = shlex.split(line, comments=True), None, None
    if words[0] == "echo":
        piped, words = words[1] + "\n", words[3:]
    if words[-2:-1] == [">"]:
        file, words = words[-1], words[:-2]
    assert words[0] == "cpsolve", f"cannot follow: {line}"
    return piped, words[1:], file


def parse(line):
    _, arguments, _ = words_of(re.sub(r" (\||&) (?!cpsolve).*| &$", "", line))
    path = max((path for path in COMMANDS if path == tuple(arguments[: len(path)])), key=len)
    assert not isinstance(COMMANDS[path], click.Group), f"no such command: {line}"
    with suppress(cpsolve.InputError):  # It names a file of the reader's own.
        COMMANDS[path].make_context(path[-1], arguments[len(path) :])


def parse_all(lines):
    for line in lines.replace("\\\n", " ").splitlines():
        if re.match(r"\s*(echo .*\| )?cpsolve ", line):
            parse(line)


def run(cli, line, shown):
    piped, arguments, file = words_of(line)
    outcome = cli(*arguments, stdin=piped)
    assert (outcome.exit_code == 2) <= ("error:" in shown), f"{line}\n{outcome.output}"
    if file:
        Path(file).write_text(outcome.stdout, "utf-8")
    printed = iter(outcome.output.splitlines())
    for expected in filter(str.strip, shown.splitlines()):
        pattern = ".*".join(map(re.escape, expected.rstrip().split("…")))
        found = expected.strip() == "…" or any(re.match(pattern, each) for each in printed)
        assert found, f"{line}\ndoes not print\n{expected}\nbut\n{outcome.output}"


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_a_pages_examples_work(cli, path):
    blocks = BLOCK.findall(path.read_text("utf-8"))
    assert all(language for _, language, _ in blocks), "a block has no language"
    for name, language, content in blocks if path.name != NEEDS_ITS_PLUG_IN else ():
        if name:
            Path(name).parent.mkdir(exist_ok=True, parents=True)
            Path(name).write_text(content, "utf-8")
        if language == "toml" and "kind" in (keys := tomllib.loads(content)):
            cpsolve.load(keys)
        elif language == "sh":
            parse_all(content)
        elif language == "console":
            assert content.startswith("$ ")
            for line, shown in STEP.findall(content):
                run(cli, line, shown)


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_a_pages_links_lead_somewhere(path):
    prose = BLOCK.sub("", path.read_text("utf-8"))
    for target in re.findall(r"(?:\]\(|src=\")(?!https?:)([^)\"]+)", prose):
        file, _, anchor = target.partition("#")
        linked = path.parent / file if file else path
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text("utf-8").lower())
            assert anchor in {re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings}, target


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert not [path.name for path in PAGES[1:] if f"](docs/{path.name}) |" not in readme]


@pytest.mark.parametrize("path", COMMANDS, ids=" ".join)
def test_a_commands_flags_are_explained_and_its_examples_parse(path):
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    for option in COMMANDS[path].params:
        if isinstance(option, click.Option) and option.name != "version":
            assert option.help, option.opts
            assert all(re.search(rf"{flag}(?![\w-])", manual) for flag in option.opts), option.opts
    parse_all(COMMANDS[path].help)
