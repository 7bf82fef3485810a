"""A run's models. Every request passes through here, to be answered once and within the caps."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from fogbench.core.errors import WorkError
from fogbench.llm.ledger import Ledger, Tokens, cap_reached
from fogbench.llm.messages import Backend, Reply, Request
from fogbench.llm.settings import ModelSettings


class ModelService:
    """Opens nothing until it is first asked.

    Args:
        run_file: Where replies are kept.
        waiting: Is entered around each wait for a server, so that other episodes can play.
    """

    def __init__(
        self,
        run_file: Path | None = None,
        waiting: Callable[[], AbstractContextManager[object]] = nullcontext,
    ) -> None:
        self._run_file = run_file and run_file.resolve()
        self._waiting = waiting
        self._backends: dict[ModelSettings, Backend] = {}
        self._stopped = threading.Event()
        self._changed = threading.Condition()
        self._under_way: dict[str, tuple[str, Tokens]] = {}
        """Each open request's account, and the most that it may use."""

    def answer(self, settings: ModelSettings, request: Request, occasion: object) -> Reply:
        """Returns the kept reply, or gets one.

        `occasion` tells apart equal requests that must be answered independently, such as the
        first prompts of two episodes.
        """
        with self._changed:
            backend, ledger = self._backend(settings), self._ledger
        account = f"{backend.name} at {settings.base_url or 'this machine'}"
        # Without `max_tokens`, so that raising it keeps the replies that were complete.
        asked = (account, settings.temperature, settings.reasoning_effort, settings.extra, request)
        key = sha256(json.dumps([occasion, asked]).encode()).hexdigest()
        if kept := self._kept(key, settings):
            return kept
        most = Tokens(request.estimated_tokens(), 0, settings.reply_limit(settings.context))
        # A model in this process needs the processor itself.
        with self._waiting() if settings.base_url else nullcontext():
            with self._admitted(key, account, most, settings):
                # Another episode may have asked the same, as an opponent in two line-ups does.
                if kept := self._kept(key, settings):
                    return kept
                reply = backend.complete(request, int(key, 16))
                ledger.keep(key, account, reply)
            return reply

    def stop(self) -> None:
        """Refuses new requests. Those under way are finished, and their replies kept."""
        self._stopped.set()
        with self._changed:
            self._changed.notify_all()

    def close(self) -> None:
        self.stop()
        if "_ledger" in vars(self):
            self._ledger.close()

    @cached_property
    def _ledger(self) -> Ledger:
        return Ledger(self._run_file)

    def _backend(self, settings: ModelSettings) -> Backend:
        if self._stopped.is_set():
            raise _stopped()
        if settings not in self._backends and settings.base_url:
            from fogbench.llm.server import ServerModel

            self._backends[settings] = ServerModel(settings, self._stopped)
        elif settings not in self._backends:
            from fogbench.llm.local import LocalModel

            self._backends[settings] = LocalModel(settings)
        return self._backends[settings]

    def _kept(self, key: str, settings: ModelSettings) -> Reply | None:
        """A reply that was cut off is kept only where it was part of play, under the same limit."""
        reply = self._ledger.find(key)
        if reply is None or reply.cut_off_at is None:
            return reply
        is_same = (settings.max_tokens or reply.cut_off_at) == reply.cut_off_at
        return reply if settings.cut_off == "error" and is_same else None

    @contextmanager
    def _admitted(
        self, key: str, account: str, most: Tokens, settings: ModelSettings
    ) -> Iterator[None]:
        """Near a cap requests go one at a time, so that it is passed by one reply at most."""
        with self._changed:
            while True:
                spent = self._ledger.spent(account)
                if reached := cap_reached(settings, spent):
                    raise WorkError(
                        f"{reached} With --out, every reply and finished episode is kept: "
                        "raise the cap and run the command again to go on."
                    )
                if self._stopped.is_set():
                    raise _stopped()
                pending = [tokens for its, tokens in self._under_way.values() if its == account]
                if key not in self._under_way and not cap_reached(settings, spent.plus(*pending)):
                    break
                self._changed.wait()
            self._under_way[key] = account, most
        try:
            yield
        finally:
            with self._changed:
                del self._under_way[key]
                self._changed.notify_all()


def _stopped() -> WorkError:
    return WorkError("The run was stopped before this episode had finished.")
