"""What an extension needs: derive from Strategy, and name your class in --strategy."""

from athena.search.goal import Goal
from athena.search.search import EarlierRun, Search
from athena.search.strategy import Strategy
from athena.search.trial import Candidate, Progress, Trial

__all__ = ["Candidate", "EarlierRun", "Goal", "Progress", "Search", "Strategy", "Trial"]
