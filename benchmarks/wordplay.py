"""Wordplay: checking long texts, and composing 15 words; each a whole process."""

import tempfile
from pathlib import Path

from measuring import CPSOLVE, header, row, run_process, verdict

from cpsolve.models.wordplay import digits

NOVEL = 100_000  # Words.
REQUESTS = (
    "--digits pi --length 15",
    "--digits pi --without e --length 15",
    "--spells CHARACTERISTICS",
    "--vowel any --length 15",
    "--length 15 --require ocean --require Pluto",
)


def mnemonic(words: int) -> str:
    """A true one, so that every digit is computed; with an entity or accent in each word."""
    lengths = (int(digit) or 10 for digit in digits.first(words, "pi"))
    written = ("ö" if length == 1 else f"o&#39;{'t' * (length - 1)}" for length in lengths)
    return "".join(word + (" " if at % 12 else ",\n") for at, word in enumerate(written, 1))


def run() -> None:
    header("Check, seconds", *(f"{times * NOVEL:,} words" for times in (1, 2, 4, 8)))
    with tempfile.TemporaryDirectory() as folder:
        paths = {times: Path(folder, f"{times}.txt") for times in (1, 2, 4, 8)}
        for times, path in paths.items():
            path.write_text(mnemonic(times * NOVEL), "utf-8")
        for form in ("pilish", "lipogram --without e", "univocalic"):
            command = *CPSOLVE, "wordplay", *form.split()
            runs = [run_process((*command, str(path))) for path in paths.values()]
            row(f"`{form}`", *(f"{each.seconds:.2f}" for each in runs))
    print()
    header("Compose five phrases", "Seconds", "MB", "Target")
    for request in REQUESTS:
        process = run_process((*CPSOLVE, "wordplay", "compose", *request.split()))
        target = verdict("within 10 s", process.seconds <= 10)
        row(f"`{request}`", f"{process.seconds:.1f}", f"{process.megabytes:.0f}", target)
