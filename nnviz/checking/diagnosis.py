"""Searches for the mistakes whose replay gives a learner's numbers."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from nnviz.checking.evidence import Evidence, Placed
from nnviz.checking.suspects import Suspect, Suspects, WorkBudget
from nnviz.mistakes.slips import Slip

MOST_PAIRS = 1200
MOST_REPLAYS = 120  # so many come near only to numbers too coarse to tell them apart
REPLAY_PASS_COUNT = 3  # what a replay of a large pass costs, in passes
PARTIAL_DOUBT = 5  # a slip at only some of its sites is one of many, and so fits by luck more often
PAIR_BUDGET = 1e9  # weights × examples × pairs, which keeps a large lesson to some seconds


class Fit(NamedTuple):
    """`chance` is roughly how often an error of this size would land as near to it by luck."""

    suspects: Suspects
    slips: tuple[Slip, ...]
    chance: float


class Lead(NamedTuple):
    """A slip that may be half of a pair."""

    slip: Slip
    is_whole: bool


class Search:
    """Each suspect is run once, and held to every reading of the answers."""

    def __init__(self, notations: Sequence[Suspects], readings: Sequence[Evidence]) -> None:
        self.fits: dict[Evidence, list[Fit]] = {each: [] for each in readings}
        self.has_tried_every_pair = True
        self.budget = WorkBudget()
        self._places = {
            suspects: [place for each in readings if (place := each.placed_in(suspects))]
            for suspects in notations
        }
        self._leads: dict[Suspects, dict[object, Lead]] = {each: {} for each in notations}
        self._nearness: dict[str, float] = {}  # by signature
        self._replays = 0

    @property
    def tried(self) -> float:
        """How many different results had their chance to fit."""
        return max(1, sum(self._nearness.values()))

    def try_singles(self) -> None:
        for suspects, places in self._places.items():
            wanted = {name for place in places for name in place.wanted}
            for suspect, is_whole in suspects.iterate_singles(wanted, self.budget):
                (slip,), signatures = suspect.slips, []
                for place in places:
                    signature = self._hold(suspect, place, is_whole)
                    if signature and not place.evidence.is_partial:
                        signatures.append(signature)
                if signatures:
                    key = slip.mistake, signatures[0]
                    self._leads[suspects].setdefault(key, Lead(slip, is_whole))

    def try_pairs(self) -> None:
        """Of the slips that spoil nothing that the learner has right, the likeliest first."""
        pairs: dict[object, tuple[Suspects, Lead, Lead]] = {}
        for suspects, leads in self._leads.items():
            for (key, one), (other_key, other) in combinations(leads.items(), 2):
                if one.slip.mistake != other.slip.mistake:
                    pairs.setdefault(frozenset((key, other_key)), (suspects, one, other))
        ordered = sorted(pairs.values(), key=lambda pair: -pair[1].is_whole - pair[2].is_whole)
        for count, (suspects, one, other) in enumerate(ordered):
            trace, places = suspects.trace, self._places[suspects]
            work = trace.backprop.network.weight_count * (trace.m + 10)
            if (
                count >= min(MOST_PAIRS, PAIR_BUDGET / work)
                or self._replays > MOST_REPLAYS
                or self.budget.is_exhausted
            ):
                self.has_tried_every_pair = False
                return
            # What divides by m goes last, so as to divide what the other has changed.
            slips = sorted((one.slip, other.slip), key=lambda slip: slip.mistake == "mean-twice")
            suspect = suspects.suspect(tuple(slips), {n for place in places for n in place.wanted})
            for place in places:
                if not place.evidence.is_partial:
                    self._hold(suspect, place, one.is_whole and other.is_whole)

    def _hold(self, suspect: Suspect, place: Placed, is_whole: bool) -> str | None:
        """Notes a fit. Gives the suspect's signature, if it is worth a thought."""
        if (distances := place.distances(suspect)) is None:
            return None
        self._nearness[signature := place.signature(distances)] = place.nearness(distances)
        if place.is_worth_a_replay(suspect, distances):
            self._replays += 1
            self.budget.remaining -= REPLAY_PASS_COUNT * place.suspects.pass_work
            if (chance := place.chance_of(suspect)) is not None:
                chance *= 1 if is_whole else PARTIAL_DOUBT
                self.fits[place.evidence].append(Fit(place.suspects, suspect.slips, chance))
        return signature
