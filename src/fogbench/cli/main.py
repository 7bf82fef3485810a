"""The `fogbench` command: its subcommands, and how errors end it."""

import gc
import io
import os
import pkgutil
import sys
import warnings
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from fogbench import start_up
from fogbench.cli import commands
from fogbench.core.errors import FogbenchError, InputError
from fogbench.core.text import printable
from fogbench.version import VERSION

_HEADINGS = {
    "For everyone": ("demo", "list", "view", "play"),
    "To write and improve an agent": ("new", "eval", "review", "check", "report", "arena"),
    "For instructors": ("tournament", "similar", "grade", "autograder"),
    "For researchers": ("export", "trajectories", "mcp", "ablate"),
}


class _GroupedHelp(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        rows = {
            name: (name.ljust(width), command.get_short_help_str(200))
            for name, command in self.commands.items()
        }
        for heading, names in (_HEADINGS | {"Others": tuple(rows)}).items():
            if listed := [rows.pop(name) for name in names if name in rows]:
                with formatter.section(heading):
                    formatter.write_dl(listed)


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Run agents in worlds that they can only partly see, and learn how good they are.",
        cls=_GroupedHelp,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_global_flags)
    for module in pkgutil.iter_modules(commands.__path__):
        app.command(module.name)(import_module(f"{commands.__name__}.{module.name}").command)
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    warnings.formatwarning = lambda message, *where: f"Warning: {printable(str(message))}\n"
    status = _run()
    if start_up.IS_THE_COMMAND and "fogbench.loading.module_scope" in sys.modules:
        from fogbench.loading.leftovers import end_leftovers

        end_leftovers(status)
    sys.exit(status)


def _run() -> int:
    try:
        app = build_app()
        # What has been imported stays for good, so no collection need look at it again.
        gc.freeze()
        start_up.started()
        app(prog_name="fogbench")
    except SystemExit as ending:
        if ending.code == start_up.INTERRUPTED:
            print("Interrupted.", file=sys.stderr)
        return int(ending.code or 0)
    except Exception as error:
        if os.environ.get("FOGBENCH_TRACEBACK"):
            raise
        return _fail(error)
    return 0


def _fail(error: Exception) -> int:
    if isinstance(error, FogbenchError | OSError):
        message = str(error)
    else:
        message = (
            f"{type(error).__name__}: {error}. This is a defect in Fogbench or in the world. "
            "Run `fogbench --traceback ...` to see where."
        )
    print(f"Error: {printable(message)}", file=sys.stderr)
    return 2 if isinstance(error, InputError) else 1


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"fogbench {VERSION}")
        raise typer.Exit


def _global_flags(
    traceback: Annotated[bool, typer.Option("--traceback", help="Show errors in full.")] = False,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    if traceback:
        os.environ["FOGBENCH_TRACEBACK"] = "1"
