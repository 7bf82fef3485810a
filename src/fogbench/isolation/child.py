"""The agent's side: answers the referee's requests until it is killed."""

import json
import os
import pickle
import sys

from fogbench.core.faults import AgentFailure
from fogbench.core.move_clock import MoveClock
from fogbench.core.player import LocalPlayer
from fogbench.core.registry import world_spec


def serve(clock: MoveClock) -> None:
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    while True:
        request, argument = pickle.load(sys.stdin.buffer)
        try:
            if request == "begin":
                world, entrant, briefing = argument
                spec = world_spec(world)
                player = LocalPlayer(spec, entrant, clock)
                player.begin(briefing)
                answer = None
            elif request == "act":
                answer = spec.actions.write(player.act(argument))
            else:
                answer = player.explain()
            print(json.dumps([None, answer]), file=answers, flush=True)
        except AgentFailure as failure:
            print(json.dumps([failure.kind, failure.message]), file=answers, flush=True)


if __name__ == "__main__":
    with MoveClock() as move_clock:
        serve(move_clock)
