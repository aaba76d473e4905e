"""Runs the benchmarks: `python benchmarks [NAME]...`, on an otherwise idle machine.

Each prints a Markdown table. Figures that are compared come from the same run.
"""

import importlib
import sys

from measuring import machine

SUITES = (
    "startup",
    "alphametics",
    "generators",
    "packing",
    "morpion",
    "bounds",
    "voidcube",
    "moves",
    "proofs",
    "batches",
    "trays",
    "wordplay",
)

if __name__ == "__main__":
    chosen = sys.argv[1:] or SUITES
    if unknown := set(chosen) - set(SUITES):
        sys.exit(f"no benchmark {', '.join(sorted(unknown))}; choose from {', '.join(SUITES)}")
    print(machine())
    for name in chosen:
        print(f"\n## {name}\n")
        importlib.import_module(name).run()
