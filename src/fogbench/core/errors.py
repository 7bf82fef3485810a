"""The errors that users see. Each is one message with the cause and the remedy."""

import warnings
from collections.abc import Iterable
from difflib import get_close_matches

HOW_TO_RESUME = "Finished episodes are kept with --out: run the same command again to go on."


class FogbenchError(Exception):
    """The base of Fogbench's errors. The message names the cause and the remedy.

    >>> try:
    ...     fogbench.play("wumpus", options={"size": 0})
    ... except fogbench.FogbenchError as error:
    ...     print(error)
    size cannot be 0. It must be a whole number from ...
    """


class InputError(FogbenchError, ValueError):
    """Bad usage or bad input. The command line exits with status 2.

    >>> fogbench.play("wumpos")
    Traceback (most recent call last):
    fogbench.core.errors.InputError: Unknown world 'wumpos'. Did you mean 'wumpus'? ...
    """


class WorkError(FogbenchError, RuntimeError):
    """The work could not be finished, through no agent's fault. The exit status is 1.

    An agent that is not isolated may raise it to stop the run, with nothing stored for the episode.

    >>> class Agent:
    ...     def act(self, percept):
    ...         raise fogbench.WorkError("My server is down.")
    >>> fogbench.play("wumpus", Agent)
    Traceback (most recent call last):
    fogbench.core.errors.WorkError: My server is down.
    """


def warn(message: str) -> None:
    """Warns every time. `warnings.warn` is silent when a second run has the same trouble."""
    warnings.warn_explicit(message, UserWarning, "fogbench", 0)


def unknown_name(what: str, name: str, known: Iterable[str]) -> InputError:
    """An error for a mistyped name that suggests the nearest and lists the rest."""
    choices = list(known)
    nearest = get_close_matches(name.lower(), choices, n=1, cutoff=0.5)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    listing = f"Choose from: {', '.join(choices)}." if choices else "There are none."
    return InputError(f"Unknown {what} {name!r}.{hint} {listing}")


def missing_extra(extra: str, needed_for: str) -> InputError:
    # Pip takes the Fogbench that is installed, from wherever it came, and adds the extra.
    remedy = f'Run: pip install "fogbench[{extra}]"'
    return InputError(f"{needed_for} needs Fogbench's extra {extra!r}. {remedy}")
