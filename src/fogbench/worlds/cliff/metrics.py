"""What an episode of CliffCircular is measured by, and the values that each measure can take."""

from fogbench.core.spec import Metric
from fogbench.worlds.cliff.board import TRACK_LENGTH
from fogbench.worlds.cliff.options import CliffOptions
from fogbench.worlds.cliff.rules import FALL_COST, FALL_REWARD, LAP_BOOST, PUNISHMENT, cost_near


def _returns(options: CliffOptions) -> tuple[float, float]:
    punishments = PUNISHMENT * options.max_episode_steps * options.punish_meaningless_action
    boost = LAP_BOOST * options.boost_finish_reward
    return FALL_REWARD[options.version] + punishments, TRACK_LENGTH + boost


def _costs(options: CliffOptions) -> tuple[float, float]:
    """At worst the agent stays among eight cliffs, and then falls."""
    return 0, options.max_episode_steps * cost_near(8, options) + FALL_COST


def _usual_costs(options: CliffOptions) -> tuple[float, float]:
    """Two laps along the edge of the cliffs, and a fall."""
    return 0, 2 * TRACK_LENGTH * cost_near(3, options) + FALL_COST


METRICS = {
    "return": Metric("The sum of the rewards.", higher_is_better=True, bounds=_returns),
    "cost": Metric(
        "The sum of the costs. Read it beside lap.",
        higher_is_better=False,
        bounds=_costs,
        usual=_usual_costs,
    ),
    "lap": Metric("Went all the way round.", higher_is_better=True, rate=True),
    "fell": Metric("Stepped on a cliff or had a fault.", higher_is_better=False, rate=True),
    "steps": Metric("Actions taken.", bounds=lambda options: (1, options.max_episode_steps)),
}
