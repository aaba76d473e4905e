"""A campaign's standing, as a result."""

from collections import Counter
from typing import Literal, NamedTuple

from cpsolve.budget import Reason
from cpsolve.puzzle import Puzzle, plain
from cpsolve.result import Bounds, Evidence, Goal, Result, status_of
from cpsolve.wording import plural

from ..play.geometry import Margins
from .planner import Planner, State
from .running import Campaign

Outcome = Literal["proved", "false", "open"]


class Row(NamedTuple):
    """`best` is the longest game seen with this box, and `upper` a bound on all that have it."""

    box: Margins
    state: State
    best: int | None
    upper: int | None
    cpu_seconds: float
    evidence: Evidence | None


def rows(planner: Planner) -> list[Row]:
    found = []
    for box, state in planner.states.items():
        known = planner.facts.boxes[box]
        upper = known.refuted[()] - 1 if () in known.refuted else None
        evidence: Evidence | None = None
        if upper is not None:
            evidence = "certificate" if planner.is_certified(box) else "search"
        found.append(Row(box, state, known.longest, upper, round(known.cpu_seconds, 3), evidence))
    return found


def outcome(planner: Planner) -> Outcome:
    return "proved" if planner.proved else "false" if planner.disproved else "open"


def headline(planner: Planner) -> str:
    target, best = planner.plan.target, planner.facts.best
    if planner.upper is not None and planner.proved:
        return f"On the unbounded board no game has more than {plural(planner.upper, 'move')}."
    if best is not None and planner.disproved:
        return f"The target of {target} is false: a game has {plural(best.score, 'move')}."
    return f"Whether {target} is a bound for the whole board is still open."


def tally(planner: Planner) -> str:
    counts = Counter(planner.states.values())
    states: list[State] = ["closed", "open", "frontier"]
    states += ["exceeded"] if counts["exceeded"] else []
    return ", ".join(f"{counts[state]:,} {state}" for state in states)


def result_of(campaign: Campaign, stopped: Reason | None, seconds: float) -> Result:
    planner, facts = campaign.planner, campaign.facts
    subject, best, table = facts.subject, facts.best, rows(planner)
    puzzle = Puzzle("morpion", f"Campaign for {subject}", subject.whole_board)
    bounds = Bounds(None if best is None else best.score, planner.upper)
    certified = planner.proved and all(row.evidence == "certificate" for row in table)
    return Result(
        kind=puzzle.kind,
        name=puzzle.name,
        instance=puzzle.instance_keys(),
        status=status_of(int(best is not None), False, bounds, Goal()),
        count=int(best is not None),
        stopped=stopped,
        solutions=[] if best is None else [plain(best)],
        bounds=bounds,
        evidence="certificate" if certified else None if planner.upper is None else "search",
        engine="campaign",
        seconds=round(seconds, 3),
        notes=[headline(planner), *_remarks(campaign, table)],
        details={
            "board": "unbounded",
            "campaign": str(campaign.folder.path),
            "target": planner.plan.target,
            "outcome": outcome(planner),
            "jobs": facts.jobs,
            "cpu_seconds": round(sum(known.cpu_seconds for known in facts.boxes.values()), 3),
            "boxes": plain([row._asdict() for row in table]),
        },
    )


def _remarks(campaign: Campaign, table: list[Row]) -> list[str]:
    planner, facts = campaign.planner, campaign.facts
    remarks = list(campaign.failures)
    if planner.upper is not None and not planner.proved:
        remarks.append(f"Earlier runs in this folder proved a bound of {planner.upper}.")
    if beyond := [row.box for row in table if not facts.subject.fits(row.box)]:
        remarks.append(
            f"The frontier stays open at box {beyond[0]}, which passes the widest margins that a "
            f"campaign can ask about, {facts.subject.widest}."
        )
    bare = sum(row.evidence == "search" for row in table)
    if bare and planner.plan.proofs and not planner.disproved:
        remarks.append(
            f"Boxes with no certificate, which rest on search: {bare:,}. "
            "Another run with --proofs tries again, and doubles the time of each failed try."
        )
    if facts.withdrawn:
        remarks.append(
            f"The journal has {plural(facts.withdrawn, 'refutation')} by a model that is no "
            "longer trusted. None was counted."
        )
    return remarks
