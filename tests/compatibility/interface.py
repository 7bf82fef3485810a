"""The public interface, as one line for each thing that a user's program may rely on.

python -m tests.compatibility.interface >> tests/compatibility/interface.txt     adds what is new
"""

import dataclasses
import inspect
import re
from importlib import import_module
from pathlib import Path

import gymnasium
from typer.main import get_command

import fogbench
from fogbench.cli.main import build_app
from fogbench.core.registry import builtin_agents, world_spec
from fogbench.runs.store.reader import Run

RECORD = Path(__file__).with_name("interface.txt")
WORLDS = ("cliff", "fiction", "hideseek", "stones", "wumpus")
PUBLIC_MODULES = ("fogbench", "fogbench.adapters", *(f"fogbench.worlds.{name}" for name in WORLDS))
FOR_NEW_WORLDS = (
    "core.actions:enum_codec",
    "core.agent:BuiltinAgent",
    "core.capabilities.spaces:Spaces",
    "core.options:Options",
    "core.options:number",
    "core.options:option",
    "core.options:whole_number",
    "core.seeds:Rng",
    "core.spec:Metric",
    "core.spec:WorldSpec",
    "core.world:Role",
    "core.world:SOLO",
    "core.world:Transition",
    "core.world:World",
    "testing:WorldConformance",
)
RESULTS = (
    "core.episode:Episode",
    "core.episode:Frame",
    "core.faults:Fault",
    "core.faults:FaultKind",
    "course.ladder.nights:Night",
    "course.ladder.nights:Place",
    "course.tournament.games:Game",
    "course.tournament.results:Tournament",
    "course.tournament.standings:Standing",
    "reviews.result:AgentReview",
    "reviews.result:KindTotal",
    "reviews.result:WorstMove",
    "runs.store.plan:Settings",
    "runs.playthrough:Playthrough",
    "runs.store.reader:Result",
    "runs.store.reader:StoredAgent",
    "runs.store.reader:StoredLineup",
    "runs.results.statistics:Estimate",
    "runs.results.summary:AgentSummary",
    "runs.results.summary:Comparison",
    "runs.results.summary:Evaluation",
    "runs.results.trajectories:Trajectory",
)
RUN_MEMBERS = (
    *("settings", "lineups", "results", "episode", "replay", "freeze", "close"),
    *("to_dataframe", "trajectories"),
)


def recorded():
    return set(RECORD.read_text("utf-8").splitlines())


def current():
    return {*_commands(), *_worlds(), *_python()}


def _commands():
    for name, command in get_command(build_app()).commands.items():
        for parameter in command.params:
            for flag in (*parameter.opts, *parameter.secondary_opts):
                yield f"fogbench {name} {flag} = {parameter.default}"


def _worlds():
    yield from (f"gymnasium {name}" for name in gymnasium.registry if re.search("fogb|Circ", name))
    for world in (world for world in fogbench.list_worlds() if world["name"] in WORLDS):
        name = world["name"]
        yield from (f"{name} role {role}" for role in world["roles"])
        yield from (f"{name} metric {metric['name']}" for metric in world["metrics"])
        yield from (f"{name} option {option['name']}" for option in world["options"])
        for agent, builtin in builtin_agents(world_spec(name)).items():
            yield f"{name} agent {agent}"
            for option in inspect.signature(builtin.load()).parameters.values():
                if option.default is not option.empty:
                    yield f"{name} agent {agent},{option.name} = {option.default!r}"


def _python():
    for path in PUBLIC_MODULES:
        module = import_module(path)
        for name in module.__all__:
            yield from _facts(f"{path}.{name}", getattr(module, name))
    for target in FOR_NEW_WORLDS:
        path, name = f"fogbench.{target}".split(":")
        yield from _facts(f"{path}.{name}", getattr(import_module(path), name))
    for target in RESULTS:
        path, name = f"fogbench.{target}".split(":")
        # Users get these from functions, so their modules are free to move.
        yield from _facts(name, getattr(import_module(path), name))
    for name in RUN_MEMBERS:
        yield from _facts(f"Run.{name}", getattr(Run, name))
    yield from _facts("LanguageModel.ask", fogbench.LanguageModel.ask)


def _facts(name, value):
    yield name
    if inspect.ismodule(value):
        for member, own in vars(value).items():
            if getattr(own, "__module__", None) == value.__name__ and inspect.isclass(own):
                yield from _facts(f"{name}.{member}", own)
    elif value is Run:
        return  # Only the methods that `RUN_MEMBERS` lists are public.
    elif inspect.isclass(value) and value.__module__.startswith("fogbench"):
        fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
        members = {*vars(value), *(field.name for field in fields)}
        yield from (f"{name}.{member}" for member in members if not member.startswith("_"))
    elif inspect.isfunction(value):
        for place, parameter in enumerate(inspect.signature(value).parameters.values()):
            at = "" if parameter.kind is parameter.KEYWORD_ONLY else f" at {place}"
            default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
            yield f"{name}({parameter.name}{at}{default})"


if __name__ == "__main__":
    print(*sorted(current() - recorded()), sep="\n")
