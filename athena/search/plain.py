"""The strategies that learn nothing."""

import random

from athena.search.search import Search
from athena.search.strategy import Strategy
from athena.search.trial import Candidate


class Exhaustive(Strategy):
    """Every combination of every variant with one seed, then all of them with the next."""

    def __init__(self, search: Search) -> None:
        super().__init__(search)
        self._candidates = (
            Candidate(options, seed, variant)
            for seed in search.seeds
            for options in search.combinations()
            for variant in search.variants
        )

    def ask(self) -> Candidate | None:
        return next(self._candidates, None)


class Random(Strategy):
    """Each option, the variant and the seed drawn evenly."""

    def __init__(self, search: Search) -> None:
        super().__init__(search)
        self._random = random.Random(search.seed)

    def ask(self) -> Candidate | None:
        search, draw = self.search, self._random.choice
        options = {key: draw(values) for key, values in search.choices.items()}
        return Candidate(options, draw(search.seeds), draw(list(search.defaults)))
