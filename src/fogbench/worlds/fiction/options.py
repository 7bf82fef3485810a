"""The options of interactive fiction."""

from dataclasses import dataclass

from fogbench.core.options import (
    ABOUT_MOVE_SECONDS,
    MOVE_SECONDS,
    Options,
    one_of,
    option,
    whole_number,
)
from fogbench.worlds.fiction.stories import OWN_STORY, STORY, Story

LARGEST_SEED = 2**31 - 1


@dataclass(frozen=True, kw_only=True)
class FictionOptions(Options):
    move_seconds: float = option(600.0, MOVE_SECONDS, ABOUT_MOVE_SECONDS)
    story: Story = option(OWN_STORY, STORY, "The story to play.")
    max_steps: int = option(100, whole_number(1, 1_000_000), "Commands before the episode ends.")
    checks: int = option(3, whole_number(0, 1000), "Free uses of `check` before each step.")
    valid_actions: str = option(
        "grammar",
        one_of("grammar", "exhaustive", "none"),
        "How the valid actions are found. `exhaustive` is far slower.",
    )
    emulator_seed: int | None = option(
        None, whole_number(0, LARGEST_SEED), "One seed for every episode, as for a walkthrough."
    )
    deaths: str = option(
        "end", one_of("end", "continue"), "With `continue`, play goes on if the story revives you."
    )
