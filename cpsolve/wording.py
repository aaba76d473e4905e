"""A result's status in words."""

from cpsolve.result import Goal, Result

_CUT_SHORT = {
    "time": "The time limit ended the search.",
    "memory": "Memory ran out before the search ended.",
    "cap": "The search reached the cap that the puzzle sets.",
    "interrupt": "The search was interrupted.",
}


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def figure(score: float | None) -> str:
    """A score for people: a whole one in full, a real one to ten digits."""
    return f"{score:.10g}" if isinstance(score, float) else str(score)


def sentence(result: Result, goal: Goal | None, own_words: str | None = None) -> str:
    """What the status means for this result, saying no more than it does."""
    meaning = own_words or (_without_goal(result) if goal is None else _with_goal(result, goal))
    return f"{meaning} {_CUT_SHORT[result.stopped]}" if result.stopped else meaning


def _without_goal(result: Result) -> str:
    solutions = plural(result.count, "solution")
    if result.complete:
        return f"exactly {solutions}." if result.count else "there is no solution."
    if result.count > 1:
        hint = "" if result.stopped else " Add --count to count them."
        return f"at least {solutions}.{hint}"
    return "1 solution so far; there may be more." if result.count else "no answer yet."


def _with_goal(result: Result, goal: Goal) -> str:
    reached, proved = goal.reached(result.bounds), goal.proved(result.bounds)
    if result.status == "optimal":
        return f"the best possible score is {figure(reached)}."
    known = [f"the best found scores {figure(reached)}"] if reached is not None else []
    if proved is not None and not goal.minimise and proved >= 0:
        known.append(f"no score is above {proved}")
    if proved is not None and goal.minimise and (result.status != "none" or goal.target):
        known.append(f"no score is below {figure(proved)}")
    if result.status == "none":
        better = "less" if goal.minimise else "more"
        reach = "" if goal.target is None else f" that scores {goal.target} or {better}"
        known.insert(0, f"there is no solution{reach}")
    elif result.status == "unknown" and goal.target is not None:
        known.insert(0, f"whether {goal.target} can be reached is still open")
    return "; ".join(known or ["no answer yet"]) + "."
