"""Which boxes the target needs, and which job is next. It is all derived from the facts."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, Self

from ..play.geometry import Margins
from .boxes import by_size, graph
from .cover import Cover, cover
from .facts import Facts
from .jobs import Job, Question

State = Literal["closed", "open", "frontier", "exceeded"]

PATIENCE = 600.0
TRIES = 3  # Of a job whose worker is lost, in one run.

_SLICES_A_PROOF = 5
_MOST_DOUBLINGS = 20


@dataclass(frozen=True)
class Plan:
    """`patience` is CPU seconds for a box's feasibility, and `slice` the seconds of one job."""

    target: int
    proofs: bool = False
    patience: float = PATIENCE
    slice: float = 60.0


class Planner:
    """An iterator of jobs that runs dry while it waits for outcomes.

    `upper` is the bound for the whole board. It comes from the checker's `cover`, so a fault in
    the planning can leave a campaign unfinished but cannot make it claim too much.
    """

    def __init__(self, facts: Facts, plan: Plan) -> None:
        self.facts, self.plan = facts, plan
        self.running: set[Question] = set()
        self._losses: Counter[Question] = Counter()
        self._tried_proofs: set[Question] = set()
        self.review()

    @property
    def proved(self) -> bool:
        return self.upper is not None and self.upper <= self.plan.target

    @property
    def disproved(self) -> bool:
        return self.facts.best is not None and self.facts.best.score > self.plan.target

    def review(self) -> None:
        """Call this whenever the facts have changed."""
        found = cover(self.facts.subject, self.facts.refuted())
        self.upper = found.upper if isinstance(found, Cover) else None
        self.graph = graph(self.facts.subject, self._grows)
        self.states = {box: self._state(box) for box in sorted(self.graph, key=by_size)}
        self._dry = False

    def needed(self, box: Margins) -> int:
        """The number of moves that must be refuted in a box that is closed or on the frontier."""
        if self.facts.boxes[box].refutes(0):
            return 0
        return 1 + (self.plan.target if self.upper is None else min(self.upper, self.plan.target))

    def is_certified(self, box: Margins) -> bool:
        return self.facts.boxes[box].certified <= self.needed(box)

    def has_work(self) -> bool:
        """Whether any job that is running or waiting can still matter."""
        if not self.proved:
            return not self.disproved
        proving = any(question.prove for question in self.running)
        return proving or any(self._wishes())

    def ended(self, question: Question, *, lost: bool = False) -> bool:
        """Returns whether the question has now been lost too often to be asked again."""
        self.running.discard(question)
        self._dry = False
        if lost:
            self._losses[question] += 1
        elif question.prove:
            self._tried_proofs.add(question)
        return self._losses[question] >= TRIES

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Job:
        wish = None if self._dry or self.disproved else min(self._wishes(), default=None)
        if wish is None:
            self._dry = True
            raise StopIteration
        box, at_least, cube, prove = question = wish[-1]
        self.running.add(question)
        known, seconds = self.facts.boxes[box], self.plan.slice
        tries = known.failed_proofs[at_least] if prove else known.tree(at_least).retries[cube]
        seconds *= (_SLICES_A_PROOF if prove else 1) * 2 ** min(tries, _MOST_DOUBLINGS)
        if not at_least and not prove:
            seconds = min(seconds, self.plan.patience * 2 ** min(tries, _MOST_DOUBLINGS))
        return Job(self.facts.subject, question, seconds, seed=len(cube) + 1000 * tries)

    def _wishes(self) -> Iterator[tuple[float, int, Question]]:
        """A job for each box, the most urgent being least.

        Feasibility is first, from small boxes outward. Then the box that has had the least time
        goes first, so that one hard box holds up no other.
        """
        for box, state in self.states.items():
            known = self.facts.boxes[box]
            if state == "open" and self.facts.subject.fits(box):
                at_least = self.plan.target + 1 if self._grows(box) else 0
                turn = known.length.seconds // self.plan.slice if at_least else -1
                questions = (Question(box, at_least, cube) for cube in known.open_cubes(at_least))
                question = next(filter(self._is_free, questions), None)
            elif self.plan.proofs and state != "open" and not self.is_certified(box):
                question = Question(box, self.needed(box), prove=True)
                turn = 1 + _SLICES_A_PROOF * known.failed_proofs[question.at_least]
            else:
                continue
            if question and self._is_free(question):
                yield turn, sum(box), question

    def _is_free(self, question: Question) -> bool:
        busy = question in self.running or question in self._tried_proofs
        return not busy and self._losses[question] < TRIES

    def _grows(self, box: Margins) -> bool:
        known = self.facts.boxes[box]
        tried = known.conceded or known.feasibility.seconds >= self.plan.patience
        set_aside = self.proved or tried
        return not known.refutes(0) and (known.longest is not None or set_aside)

    def _state(self, box: Margins) -> State:
        known = self.facts.boxes[box]
        if known.refutes(0):
            return "frontier"
        if (known.longest or 0) > self.plan.target:
            return "exceeded"
        return "closed" if known.refutes(self.plan.target + 1) and self._grows(box) else "open"
