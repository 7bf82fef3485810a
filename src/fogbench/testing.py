"""The conformance suite that every world inherits. It needs pytest (the extra `testing`)."""

import copy
import json
import pickle
import pkgutil
from collections.abc import Mapping
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import ClassVar

from fogbench.core import capabilities
from fogbench.core.capabilities.judge import JUDGE
from fogbench.core.capability import Capability
from fogbench.core.options import read_options, write_options
from fogbench.core.registry import world_spec
from fogbench.reviews.episode import open_reviewer
from fogbench.runs.catalogue import new_agent
from fogbench.runs.evaluation import evaluate
from fogbench.runs.playthrough import Playthrough, play
from fogbench.runs.store.reader import open_run


class _Raises:
    def act(self, observation: object) -> None:
        raise RuntimeError("on purpose")


class _TalksNonsense:
    def act(self, observation: object) -> object:
        return object()


class WorldConformance:
    """Tests that every world must pass. Subclass it in a test file, and run pytest.

    >>> class TestWumpus(fogbench.WorldConformance):
    ...     world = "wumpus"
    >>> TestWumpus().test_the_same_seed_gives_the_same_episode()
    """

    world: ClassVar[str]
    options: ClassVar[Mapping[str, object]] = {}
    agent: ClassVar[str | None] = None
    """Plays every role. By default it is the first of the world's line-up."""
    episodes: ClassVar[int] = 5

    def test_the_same_seed_gives_the_same_episode(self) -> None:
        for number in range(self.episodes):
            first, second = self._play(number), self._play(number)
            assert first.episode == second.episode
            assert first.frames == second.frames

    def test_a_step_never_changes_its_input(self) -> None:
        for number in range(self.episodes):
            played = self._play(number)
            with played.settings.open_world() as world:
                rng = played.seeds.world_rng()
                state = world.start(rng)
                for frame in played.frames[1:]:
                    state_before, actions = copy.deepcopy(state), dict(frame.actions)
                    for role in actions:
                        world.observe(state, role)
                    first_try = world.step(state, actions, copy.copy(rng))
                    assert (state, actions) == (state_before, frame.actions)
                    assert world.step(state, actions, rng) == first_try
                    state = first_try.state
                    assert state == frame.state

    def test_a_stored_episode_replays(self, tmp_path: Path) -> None:
        self._evaluate(out=tmp_path / "run.fog")
        with open_run(tmp_path / "run.fog") as run:
            (lineup,) = run.lineups()
            for number in range(self.episodes):
                played = self._play(number)
                assert run.episode(lineup, number).metrics == played.episode.metrics
                assert run.replay(lineup, number) == played.frames

    def test_an_episode_ends_once_and_reports_the_declared_metrics(self) -> None:
        spec = world_spec(self.world)
        played = self._play(0)
        assert not played.episode.faults
        assert [frame.outcome for frame in played.frames[:-1]] == [None] * (len(played.frames) - 1)
        assert {"return", "steps", *spec.headline} <= set(spec.metrics)
        assert set(spec.metrics) <= set(played.episode.metrics)
        for name, metric in spec.metrics.items():
            if metric.bounds is not None:
                least, most = metric.bounds(played.settings.world_options())
                assert least <= played.episode.metrics[name] <= most
        rewards = [frame.rewards[spec.roles[0]] for frame in played.frames[1:]]
        assert abs(played.episode.metrics["return"] - sum(rewards)) < 1e-9
        with played.settings.open_world() as world:
            steps = [world.steps(frame.state) for frame in played.frames]
        assert steps[0] == 0
        assert all(before <= after for before, after in pairwise(steps))

    def test_what_agents_get_can_cross_to_another_process(self) -> None:
        played = self._play(0)
        spec = played.settings.spec
        with played.settings.open_world() as world:
            assert type(pickle.loads(pickle.dumps(world.rules))) is type(world.rules)
            for role in spec.roles:
                observation = world.observe(played.frames[0].state, role)
                assert type(pickle.loads(pickle.dumps(observation))) is type(observation)
        for frame in played.frames:
            for action in frame.actions.values():
                assert (
                    spec.actions.read(json.loads(json.dumps(spec.actions.write(action)))) == action
                )

    def test_options_survive_a_run_file(self) -> None:
        spec = world_spec(self.world)
        options = read_options(spec.options, self.options)
        assert read_options(spec.options, json.loads(json.dumps(write_options(options)))) == options

    def test_every_state_has_a_picture(self) -> None:
        played = self._play(0)
        with played.settings.open_world() as world:
            for frame in played.frames:
                for view in (None, *played.settings.spec.roles):
                    assert world.picture(frame.state, view).strip()

    def test_a_fault_ends_the_episode_and_replays(self, tmp_path: Path) -> None:
        for agent, kind in ((_Raises, "exception"), (_TalksNonsense, "invalid_action")):
            out = tmp_path / f"{kind}.fog"
            others = self._agents()[1:]
            played = play(self.world, agent, *others, options=self.options, out=out)
            assert [(fault.kind, fault.step) for fault in played.episode.faults] == [(kind, 1)]
            with open_run(out) as run:
                assert run.replay(run.lineups()[0], 0) == played.frames

    def test_the_starter_runs_as_it_is(self, tmp_path: Path) -> None:
        new_agent(self.world, tmp_path)
        starters = [tmp_path / "agent.py"] * len(self._agents())
        assert not play(self.world, *starters, options=self.options).episode.faults

    def test_a_module_with_a_capabilitys_name_has_its_shape(self) -> None:
        for file in pkgutil.iter_modules(capabilities.__path__):
            for value in vars(import_module(f"{capabilities.__name__}.{file.name}")).values():
                if isinstance(value, Capability):
                    world_spec(self.world).find(value)

    def test_a_judge_gives_its_declared_kinds_and_no_negative_loss(self) -> None:
        if not world_spec(self.world).find(JUDGE):
            return
        crashed = play(self.world, _Raises, *self._agents()[1:], options=self.options)
        for played in (self._play(0), crashed):
            with open_reviewer(played.settings, wait=False) as reviewer:
                for role in played.agents:
                    for mistake in reviewer.mistakes(played.frames, role, played.episode.faults):
                        assert mistake.kind in reviewer.kinds
                        assert 0 < mistake.frame < len(played.frames)
                        assert (mistake.loss or 0) >= 0

    def _agents(self) -> list[str]:
        spec = world_spec(self.world)
        return [self.agent or spec.line_up[0]] * len(spec.roles)

    def _play(self, number: int) -> Playthrough:
        return play(self.world, *self._agents(), options=self.options, seed=7, episode=number)

    def _evaluate(self, out: Path) -> None:
        agent, *others = self._agents()
        evaluate(
            self.world,
            agent,
            against=others[0] if others else None,
            n=self.episodes,
            options=self.options,
            seed=7,
            out=out,
            jobs=1,
        )
