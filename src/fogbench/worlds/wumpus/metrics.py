"""What is measured of an episode, and the values that each measure can take."""

from fogbench.core.spec import Metric
from fogbench.worlds.wumpus.options import WumpusOptions
from fogbench.worlds.wumpus.rules import DEATH_PAYOFF, STEP_PAYOFF, Rules


def _returns(options: WumpusOptions) -> tuple[float, float]:
    """From dying at the last step, after every possible shot, to finding the gold at the start."""
    rules = Rules.of(options)
    if not rules.textbook:
        return (rules.max_steps - 1) * rules.shot_payoff + rules.death_payoff, rules.gold_payoff
    steps = rules.step_limit(has_arrow=False) - 1
    shot = rules.shot_payoff - STEP_PAYOFF if steps else 0
    return steps * STEP_PAYOFF + shot + rules.death_payoff, STEP_PAYOFF + rules.gold_payoff


def _usual_returns(options: WumpusOptions) -> tuple[float, float]:
    """Only an agent that shoots hundreds of arrows does worse than this."""
    low, high = _returns(options)
    if Rules.of(options).textbook:
        return low, high
    return max(low, DEATH_PAYOFF + options.max_steps * STEP_PAYOFF), high


def _steps(options: WumpusOptions) -> tuple[float, float]:
    return 1, Rules.of(options).step_limit(has_arrow=True)


METRICS = {
    "return": Metric(
        "The sum of the payoffs.", higher_is_better=True, bounds=_returns, usual=_usual_returns
    ),
    "steps": Metric("Actions taken.", bounds=_steps),
    "gold": Metric("Won the gold.", higher_is_better=True, rate=True),
    "died": Metric("Fell, was eaten or had a fault.", higher_is_better=False, rate=True),
}
