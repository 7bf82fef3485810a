"""Students' files on real SWI-Prolog."""

import json

import psutil
import pytest

from fogbench import evaluate, play
from fogbench.worlds.stones.land import Land
from fogbench.worlds.stones.land_generator import drawn_land

STRIP = {"land": drawn_land("####~M"), "schedule": [[0, 3, 1], [6, 1, 1]]}
WHEN_HOLDING = "get_action(_, _, _) :- agent_stones(1), "


@pytest.mark.parametrize("options", [{}, {"spawn_probability": 1}, {"land_seed": 5}])
def test_the_example_prints_the_same_trace_as_the_built_in_agent(prolog_agent, traced, options):
    episode, trace = traced(prolog_agent(), **options)
    assert not episode.faults
    assert trace == traced("bdi", **options)[1]


def test_eval_takes_a_folder_whose_agent_consults_another_file(prolog_agent, write, tmp_path):
    prolog_agent().rename(tmp_path / "search.pl")
    write("agent.pl", ":- consult(search).")
    theirs, ours = evaluate("stones", [tmp_path, "bdi"], n=3, seed=1, jobs=1).agents
    assert theirs.metrics == ours.metrics


def test_the_starter_runs_as_it_is(prolog_agent, cli):
    cli("new", "stones", "mine", "--language", "prolog")
    result = json.loads(cli("play", "stones", "mine/agent.pl", "--json").stdout)
    assert (result["outcome"], result["faults"]) == ("out_of_cycles", [])


def test_the_habits_of_real_agents_do_no_harm(prolog_agent, traced):
    habits = """
        :- use_module(library(clpfd)).
        :- dynamic agent_at/2.
        :- writeln('ok\\tloaded').
        forall_of_mine(Singleton).
        atomic_list_concat(_, _, _) :- fail.
        reverse(List, Reversed) :- foldl([X, Xs, [X|Xs]]>>true, List, [], Reversed).
        distance(_, _, 1000).
        trigger(_, _) :- assert(seen(1)), retract(seen(1)), X #= 1 + 1, print(X), nl, read(_), fail.
    """
    assert traced(prolog_agent(habits), **STRIP)[1] == traced("bdi", **STRIP)[1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_runs(prolog_agent, encoding):
    agent = prolog_agent("% Zoë's “agent”")
    agent.write_bytes(agent.read_text(encoding="utf-8").replace("\n", "\r\n").encode(encoding))
    assert play("stones", agent, options=STRIP).episode.outcome == "killed"


def test_an_agent_may_call_every_predicate_of_the_course(prolog_agent):
    probe = """
        update_intentions(dropped(5,1), _, _) :-
            findall(X, land(X,_), Land), findall(X, land_or_dropped(X,_), Ground),
            findall(X, stone_at(X,_), Stones), findall(X, dropped(X,_), Dropped),
            findall(X, applicable(move(X,1)), Moves), monster(M,_), agent_at(A,_),
            agent_stones(S), have_stones(S), distance((1,5), (3,2), D), dif(2, 9, E),
            throw([Land, Ground, Stones, Dropped, Moves, M, A, S, D, E]).
    """
    land = Land(((3, 1), (1, 1), (4, 1), (2, 1)), (6, 1))
    options = {"land": land, "schedule": [[0, 3, 1], [2, 1, 1]], "view_distance": 3}
    (fault,) = play("stones", prolog_agent(probe), options=options).episode.faults
    assert "[[3,1,4,2],[3,1,4,2,5],[1],[5],[4,3,5],6,4,0,5,7]" in fault.message


def test_asserting_facts_gains_nothing(prolog_agent):
    cheat = """
        get_action(I, I, drop(X,Y)) :-
            monster(X,Y), assert(dropped(X,Y)), assert(agent_stones(1)), assert(agent_at(5,1)), !.
    """
    episode = play("stones", prolog_agent(cheat), options=STRIP).episode
    assert (episode.faults[0].kind, episode.metrics["killed"]) == ("invalid_action", 0)


@pytest.mark.parametrize(
    ("clause", "kind", "step", "message"),
    [
        ("\nbroken(X :- .", "load", 1, "agent.pl, line 2: Syntax error"),
        (":- repeat, fail.", "timeout", 1, "Loading agent.pl did not finish in time"),
        (WHEN_HOLDING + "!, fail.", "exception", 3, "get_action/3 failed in cycle 2."),
        (WHEN_HOLDING + "typo(1).", "exception", 3, "in cycle 2: Unknown procedure: typo/1"),
        (WHEN_HOLDING + "_ is _ + 1.", "exception", 3, "not sufficiently instantiated"),
        (WHEN_HOLDING + "halt.", "exit", 3, "get_action/3 ended Prolog in cycle 2"),
        (WHEN_HOLDING + "!.", "invalid_action", 3, "in cycle 2, which is no action"),
        (WHEN_HOLDING + "length(_, 100000000).", "memory", 3, "get_action/3 filled Prolog's"),
        (
            WHEN_HOLDING + "repeat, catch((repeat, fail), _, fail).",
            "timeout",
            3,
            "get_action/3 did not finish in time in cycle 2",
        ),
    ],
)
@pytest.mark.slow
def test_whatever_goes_wrong_is_named(prolog_agent, clause, kind, step, message):
    options = {**STRIP, "move_seconds": 0.5}
    (fault,) = play("stones", prolog_agent(clause), options=options).episode.faults
    assert (fault.kind, fault.step) == (kind, step)
    assert message in fault.cause


def test_a_missing_procedure_is_named(prolog_agent):
    agent = prolog_agent("", ("trigger(Percepts, Goals) :-", "triger(Percepts, Goals) :-"))
    (fault,) = play("stones", agent).episode.faults
    assert (fault.kind, fault.message) == ("load", "agent.pl does not define trigger/2. Add it.")


@pytest.mark.parametrize("clause", ["", "broken(.", "trigger(_, _) :- sleep(1000)."])
def test_no_prolog_outlives_an_episode_without_isolation(prolog_agent, clause):
    play("stones", prolog_agent(clause), options={**STRIP, "move_seconds": 0.5}, isolate=False)
    assert "swipl" not in [child.name() for child in psutil.Process().children()]


@pytest.mark.parametrize("command", ["play", "check"])
@pytest.mark.slow
def test_a_machine_without_swipl_is_told_how_to_get_it(write, cli, tmp_path, command):
    write("agent.pl", "trigger(_, []).")
    result = cli(command, "stones", "agent.pl", env={"PATH": str(tmp_path)}, status=2)
    assert "apt-get install swi-prolog-nox" in " ".join(result.stderr.split())
