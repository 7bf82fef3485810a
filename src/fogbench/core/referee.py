"""The referee asks the players for their moves, and turns their failures into faults."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from typing import Any

from fogbench.core.agent import Briefing, Simulator
from fogbench.core.episode import Episode
from fogbench.core.faults import AgentFailure, Fault
from fogbench.core.player import NOTHING_MEASURED, Footprint, Player, Usage
from fogbench.core.seeds import EpisodeSeeds
from fogbench.core.spec import WorldSpec
from fogbench.core.stepper import Stepper
from fogbench.core.world import AnyWorld, Role


@dataclass(frozen=True)
class Referee:
    """Plays episodes of one world between the same players.

    `play` runs a whole episode. To move for some roles from outside, as a person does, leave them
    out of `players`, and call `begin`, then `advance` for each step, and always `end`.
    """

    spec: WorldSpec
    world: AnyWorld
    players: Mapping[Role, Player]
    move_seconds: float
    scored_role: Role
    """The role from whose side the metrics are taken."""

    def play(self, seeds: EpisodeSeeds, *, explain: bool = False) -> Episode:
        """Plays one episode. With `explain`, it also records what the agents say of each move."""
        stepper = Stepper(self.spec, self.world, seeds.world_rng())
        try:
            self.begin(stepper, seeds)
            while stepper.outcome is None:
                self.advance(stepper, {}, explain)
        finally:
            usage = self.end()
        return stepper.episode(self.scored_role, usage)

    def begin(self, stepper: Stepper, seeds: EpisodeSeeds) -> None:
        """Starts each player's agent. One that cannot start forfeits the episode."""
        faults = []
        for role, player in self.players.items():
            briefing = Briefing(role, self.world.rules, seeds.agent_seed(role), self.move_seconds)
            if player.planner:
                simulator = Simulator(self.world, stepper.state, copy(stepper.rng))
                briefing = briefing._replace(simulator=simulator, move_seconds=0)
            try:
                player.begin(briefing)
            except AgentFailure as failure:
                faults.append(failure.as_fault(role, 1))
        if faults:
            stepper.forfeit(faults)

    def advance(self, stepper: Stepper, actions: dict[Role, Any], explain: bool) -> None:
        """Adds the players' moves to the `actions` chosen outside, and plays one step."""
        world, state, players = self.world, stepper.state, self.players
        faults: tuple[Fault, ...] = ()
        for role, player in players.items():
            try:
                actions[role] = action = player.act(player.view(world, state, role))
                world.check_action(state, role, action)
            except AgentFailure as failure:
                faults += (failure.as_fault(role, world.steps(state) + 1),)
        if faults:
            stepper.forfeit(faults)
        elif explain:
            stepper.step(actions, {role: player.explain() for role, player in players.items()})
        else:
            stepper.step(actions)
        if stepper.outcome is not None:
            for role, player in players.items():
                player.tell_result(stepper.outcome, stepper.total(role))

    def footprints(self) -> dict[Role, Footprint]:
        """Returns what the agents outside isolation have used in the episodes so far."""
        return {role: seen for role, player in self.players.items() if (seen := player.footprint())}

    def end(self) -> dict[Role, Usage]:
        """Ends each player's agent, and returns what was measured of it."""
        return {
            role: usage
            for role, player in self.players.items()
            if (usage := player.end()) is not NOTHING_MEASURED
        }
