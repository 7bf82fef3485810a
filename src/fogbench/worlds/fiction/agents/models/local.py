"""A `transformers` model in this process."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from fogbench.core.errors import InputError, WorkError, missing_extra
from fogbench.core.text import shortened
from fogbench.worlds.fiction.agents.models import Completion

DEFAULT_MODEL = "Qwen/Qwen3-4B-Instruct-2507"
_FREE_REPLY_TOKENS = 48


class LocalModel:
    """Decodes greedily, so the same prompt gives the same reply."""

    def __init__(self, name: str, context: int) -> None:
        self._name = name
        self._tokenizer, self._network = _load(name)
        own_limit = getattr(self._network.config, "max_position_embeddings", None)
        self._context = min(context, own_limit or context)

    def fits(self, prompt: str) -> bool:
        return len(self._encode(prompt)) + _FREE_REPLY_TOKENS <= self._context

    def complete(self, prompt: str, answers: Sequence[str], deadline: float) -> Completion:
        import torch

        tokens = self._encode(prompt)
        inputs = torch.tensor([tokens], device=self._network.device)
        end = self._tokenizer.eos_token_id
        try:
            output = self._network.generate(
                inputs,
                attention_mask=torch.ones_like(inputs),
                do_sample=False,
                max_new_tokens=_FREE_REPLY_TOKENS,
                eos_token_id=end,
                pad_token_id=end,
                prefix_allowed_tokens_fn=self._only(answers, len(tokens)) if answers else None,
            )
        except (RuntimeError, MemoryError) as error:
            raise WorkError(f"The model {self._name} failed: {error}") from None
        reply = output[0, len(tokens) :].tolist()
        text = self._tokenizer.decode(reply, skip_special_tokens=True)
        return Completion(text, len(tokens), len(reply))

    def _encode(self, prompt: str) -> list[int]:
        if self._tokenizer.chat_template:
            prompt = self._tokenizer.apply_chat_template(
                [{"role": "user", "content": prompt}],
                add_generation_prompt=True,
                tokenize=False,
                enable_thinking=False,
            )
        else:
            prompt += "\n"
        plain = not self._tokenizer.chat_template
        return list(self._tokenizer.encode(prompt, add_special_tokens=plain, verbose=False))

    def _only(self, answers: Sequence[str], start: int) -> Callable[[int, Any], list[int]]:
        """Allows just the tokens that continue one of the answers."""
        end = self._tokenizer.eos_token_id
        spellings = [[*self._tokenizer.encode(a, add_special_tokens=False), end] for a in answers]

        def allowed(row: int, tokens: Any) -> list[int]:
            said = tokens[start:].tolist()
            return [s[len(said)] for s in spellings if s[: len(said)] == said != s] or [end]

        return allowed


@lru_cache(maxsize=1)
def _load(name: str) -> tuple[Any, Any]:
    """Once for each process, since an agent lasts only one episode."""
    try:
        import torch
        import transformers
    except ImportError:
        raise missing_extra("local-llm", "The agent llm without a base_url") from None
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    source = str(Path(name).expanduser()) if name.startswith("~") else name
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(source)
        network: Any = transformers.AutoModelForCausalLM.from_pretrained(source, dtype="auto")
    except (OSError, ValueError) as error:
        cause = shortened(" ".join(str(error).split()), 300)
        raise InputError(
            f"Cannot load the model {name!r}: {cause} Give a model's name on Hugging Face or its "
            "folder, as in llm,model=NAME, or a server, as in llm,base_url=URL."
        ) from None
    return tokenizer, network.to("cuda" if torch.cuda.is_available() else "cpu")
