"""The tiger problem, as a world in a package of its own."""

from fogbench import BuiltinAgent, Metric, WorldSpec, enum_codec
from fogbench_tiger.rules import TIGER, TREASURE, Action, TigerOptions, TigerWorld

SPEC = WorldSpec(
    name="tiger",
    about="The tiger problem: treasure is behind one door, and a tiger behind the other.",
    package=__name__,
    options=TigerOptions,
    rules={1: TigerWorld},
    actions=enum_codec(Action),
    metrics={
        "return": Metric(
            "The sum of the rewards.",
            higher_is_better=True,
            bounds=lambda options: (TIGER - options.max_steps + 1, TREASURE),
        ),
        "steps": Metric("Actions taken.", bounds=lambda options: (1, options.max_steps)),
        "eaten": Metric("Opened the tiger's door.", higher_is_better=False, rate=True),
    },
    agents={
        "rash": BuiltinAgent(
            f"{__name__}.agents:Rash", "Opens a door without listening.", version=1
        ),
        "patient": BuiltinAgent(
            f"{__name__}.agents:Patient", "Listens until it is fairly sure.", version=1
        ),
    },
    line_up=("rash", "patient"),
    episodes=1_000,
)
