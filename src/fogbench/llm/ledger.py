"""Every reply that a run has paid for, in a table of its run file, and the caps on them."""

import json
import sqlite3
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from fogbench.core.errors import WorkError
from fogbench.llm.messages import Reply
from fogbench.llm.settings import ModelSettings

_LOCK_WAIT_SECONDS = 120
_SCHEMA = """
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS replies (
    request TEXT NOT NULL,
    account TEXT NOT NULL,
    model TEXT NOT NULL,
    prompt_tokens INTEGER NOT NULL,
    cached_tokens INTEGER NOT NULL,
    reply_tokens INTEGER NOT NULL,
    reply TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS replies_by_request ON replies (request);
COMMIT;
"""


class Tokens(NamedTuple):
    prompt: int
    cached: int
    reply: int

    def plus(self, *others: "Tokens") -> "Tokens":
        return Tokens(*map(sum, zip(self, *others, strict=True)))


class Ledger:
    """Many threads may use it at once. With no run file, it lasts until it is closed.

    An account is a model on a server. Its caps hold for all the agents that use it together, and
    over every command that has played in the run file.
    """

    def __init__(self, run_file: Path | None) -> None:
        self._name = run_file or "a temporary file"
        self._lock = threading.Lock()
        self._spent: dict[str, Tokens] = {}
        self._served: dict[str, set[str]] = {}
        with self._locked():
            self._database = sqlite3.connect(
                run_file or "",
                timeout=_LOCK_WAIT_SECONDS,
                check_same_thread=False,
            )
            self._database.executescript(_SCHEMA)
            for account, model, *tokens in self._database.execute(
                "SELECT account, model, sum(prompt_tokens), sum(cached_tokens), sum(reply_tokens) "
                "FROM replies GROUP BY account, model"
            ):
                self._count(account, model, Tokens(*tokens))

    def find(self, request: str) -> Reply | None:
        """The latest reply to the request of this key."""
        query = "SELECT reply FROM replies WHERE request = ? ORDER BY rowid DESC LIMIT 1"
        with self._locked():
            rows = self._database.execute(query, (request,)).fetchall()
        return Reply(**json.loads(rows[0][0])) if rows else None

    def keep(self, request: str, account: str, reply: Reply) -> None:
        """Once this returns, not even `kill -9` loses the reply."""
        tokens = Tokens(reply.prompt_tokens, reply.cached_tokens, reply.reply_tokens)
        row = (request, account, reply.model, *tokens, json.dumps(reply._asdict()))
        with self._locked(), self._database:
            self._database.execute("INSERT INTO replies VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            if (served := self._served.get(account)) and reply.model not in served:
                warnings.warn(
                    f"This run mixes models: {reply.model} now answers in place of "
                    f"{', '.join(sorted(served))}. To keep them apart, use another run file.",
                    stacklevel=1,
                )
            self._count(account, reply.model, tokens)

    def spent(self, account: str) -> Tokens:
        return self._spent.get(account, Tokens(0, 0, 0))

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def _count(self, account: str, model: str, tokens: Tokens) -> None:
        self._spent[account] = self.spent(account).plus(tokens)
        self._served.setdefault(account, set()).add(model)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except sqlite3.Error as error:
            raise WorkError(
                f"The model's replies cannot be kept in {self._name}: {error}. "
                "Check the file's permissions and the disk's free space."
            ) from error


def cap_reached(settings: ModelSettings, spent: Tokens) -> str | None:
    """Says which cap these tokens reach, if any."""
    tokens, cost = spent.prompt + spent.reply, settings.cost(*spent)
    if settings.token_cap is not None and tokens >= settings.token_cap:
        return f"The run has used {tokens:,} tokens, which reaches token_cap={settings.token_cap}."
    if settings.cost_cap is not None and cost >= settings.cost_cap:
        return f"The run has cost {cost:,.4f}, which reaches cost_cap={settings.cost_cap:g}."
    return None
