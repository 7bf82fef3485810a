"""Does a model choose an action, or only a place in the list?

    python -m benchmarks.shuffled_options MODEL STORY STATES [BASE_URL]

`heuristic` plays. At every third step the model is asked twice, with the options in two random
orders that differ in every place. A model that only follows the order never agrees with itself.
"""

import math
import sys
from dataclasses import replace
from functools import partial
from random import Random

import fogbench
from fogbench.worlds.fiction import Observation, Rules
from fogbench.worlds.fiction.agents.llm import LlmAgent
from fogbench.worlds.fiction.agents.ranking import Option

_EVERY = 3


class Examiner(LlmAgent):
    def __init__(
        self, rng: Random, rules: Rules, llm: fogbench.LanguageModel, rows: list[list[float]]
    ) -> None:
        super().__init__(rng, rules, llm, guardian=True, max_options=9)
        self._rows = rows
        self._asked_at = -1

    def _choose(self, seen: Observation, options: list[Option]) -> str:
        if seen.steps % _EVERY == 0 and seen.steps != self._asked_at and len(options) > 2:
            self._asked_at = seen.steps
            question = self._question(seen, options[: self._max_options])
            question = replace(question, history=question.history[-4:], may_check=False)
            order = self._rng.sample(question.options, len(question.options))
            turn = self._rng.randrange(1, len(order))
            places, actions = [], []
            for shown in (order, order[turn:] + order[:turn]):
                asked = replace(question, options=shown)
                reply = self._llm.ask(asked.prompt(1), choices=asked.answers())
                answer, listed = asked.read(reply), [option.action for option in shown]
                action = answer.command if answer else math.nan
                places.append(listed.index(action) if action in listed else float("nan"))
                actions.append(action)
            same_action = isinstance(actions[0], str) and actions[0] == actions[1]
            self._rows.append([same_action, len(set(places)) == 1, places.count(0), 1 / len(order)])
        return options[0].action


def main(model: str, story: str, states: str, base_url: str | None = None) -> None:
    rows: list[list[float]] = []
    examiner = partial(Examiner, rows=rows)
    options = {"story": story, "max_steps": _EVERY * int(states), "move_seconds": 0}
    llm = {"model": model, "base_url": base_url, "constrain": True}
    played = fogbench.play("fiction", examiner, options=options, llm=llm)
    for fault in played.episode.faults:
        sys.exit(fault.message)
    same_action, same_place, firsts, chance = map(sum, zip(*rows, strict=True))
    print(
        f"{model}, {len(rows)} states: the same action in {same_action} "
        f"(by chance {chance:.1f}), the same place in {same_place}, "
        f"the first place in {firsts} of {2 * len(rows)} answers"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
