"""`python -m benchmarks.walkthroughs FOLDER` plays each walkthrough here and in Jericho.

The folder holds stories of Jericho's suite, which are not part of Fogbench.
"""

import sys
from pathlib import Path

from jericho import FrotzEnv

from fogbench import SOLO, Rng
from fogbench.worlds.fiction import SPEC
from fogbench.worlds.fiction.options import FictionOptions
from fogbench.worlds.fiction.stories import STORY


def compare(file: Path, env: FrotzEnv) -> bool:
    moves = env.get_walkthrough()
    env.reset()
    for move in moves:
        env.step(move)
    options = FictionOptions(
        story=STORY.read(file), emulator_seed=env.seed(), deaths="continue", max_steps=10_000
    )
    with SPEC.open(options, seed=0) as world:
        state = world.start(Rng(0))
        for move in moves:
            if state.outcome is None:
                state = world.step(state, {SOLO: move}, Rng(0)).state
        metrics = world.metrics(state, SOLO)
    # Jericho gives one point for winning a story that keeps no score.
    ours = metrics["won" if env.get_max_score() == 1 else "score"]
    verdict = "" if ours == env.get_score() else "differs"
    print(
        f"{file.stem:14} {ours:4} {env.get_score():4} {state.outcome or 'unfinished':10} {verdict}"
    )
    return not verdict


def main(folder: Path) -> None:
    envs = ((file, FrotzEnv(str(file))) for file in sorted(folder.glob("*.z[3-8]")))
    same = [compare(file, env) for file, env in envs if env.is_fully_supported]
    print(f"{sum(same)} of {len(same)} end with the score that they have in Jericho.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
