"""Arguments and flags that mean the same in every command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

WorldName = Annotated[str, Argument(metavar="WORLD", help="See `fogbench list`.")]
Submissions = Annotated[
    Path,
    Argument(
        metavar="SUBMISSIONS",
        help="A folder of teams' folders or zips, or Moodle's or Canvas's download.",
    ),
]
Strict = Annotated[
    bool, Option("--strict", help="Let teams forfeit that depart from the statement's naming.")
]
DryRun = Annotated[
    bool, Option("--dry-run", help="List the teams that are found, and play nothing.")
]
Against = Annotated[str | None, Option(metavar="AGENT", help="Who plays the other side.")]
Assignments = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Set one of the world's options. May be repeated."),
]
Seed = Annotated[
    int | None,
    Option(help="The run's seed. By default 0, but random in a run of submissions."),
]
Jobs = Annotated[
    int | None,
    Option(
        "--jobs",
        "-j",
        help="Processes to use. By default all cores, once a run proves long. "
        "With a language model: episodes at once, by default 8.",
    ),
]
Llm = Annotated[
    str | None,
    Option(
        "--llm",
        metavar="base_url=URL,model=NAME",
        help="A language model for the agents whose constructor names llm.",
    ),
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
]
Episodes = Annotated[
    int | None, Option("-n", "--episodes", help="Episodes for each agent.", show_default=False)
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
RunOut = Annotated[
    Path | None,
    Option("--out", metavar="RUN", help="Store episodes in this run file, or resume it."),
]
Isolate = Annotated[
    bool | None,
    Option(
        "--isolate/--no-isolate",
        help="Run agents in a sandbox. By default submissions are, and single .py files are not.",
        show_default=False,
    ),
]
Tier = Annotated[
    str | None,
    Option(help="Demand this isolation tier, or `strongest`. By default the best on offer."),
]
MemoryMb = Annotated[int, Option("--memory", metavar="MB", help="An isolated agent's memory.")]
