"""Optuna's tree-structured Parzen estimator as a strategy, and an example of an extension.

Usage: athena optimize DESIGN --strategy benchmarks/tpe.py:Tpe
"""

import optuna

from athena.plugins import Candidate, Strategy


class Tpe(Strategy):
    def __init__(self, search):
        super().__init__(search)
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        sampler = optuna.samplers.TPESampler(seed=search.seed, n_startup_trials=5)
        self.study = optuna.create_study(direction="maximize", sampler=sampler)
        self.asked = {}

    def ask(self):
        search, asked = self.search, self.study.ask()
        options = {key: asked.suggest_categorical(key, v) for key, v in search.choices.items()}
        seeded = [search.resolve(Candidate(options, seed)) for seed in search.seeds]
        candidate = next((c for c in seeded if not search.trial_of(c)), seeded[0])
        self.asked.setdefault(candidate, []).append(asked)
        return candidate

    def tell(self, trial):
        goal = self.search.goal
        score = goal.score(trial) if goal.allows(trial) else 0
        self.study.tell(self.asked[trial.candidate].pop(), score)
