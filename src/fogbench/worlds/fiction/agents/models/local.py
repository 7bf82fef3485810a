"""A `transformers` model in this process."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import psutil

from fogbench.core.errors import InputError, WorkError, missing_extra
from fogbench.core.text import at_home, shortened
from fogbench.worlds.fiction.agents.models import Completion

DEFAULT_MODEL = "Qwen/Qwen3-4B-Instruct-2507"
_FREE_REPLY_TOKENS = 48
_REMEMBERED_REPLIES = 4096


class LocalModel:
    def __init__(self, name: str, context: int) -> None:
        self._generator = _load(name)
        self._context = min(context, self._generator.context)

    def fits(self, prompt: str) -> bool:
        return len(self._generator.encode(prompt)) + _FREE_REPLY_TOKENS <= self._context

    def complete(self, prompt: str, answers: Sequence[str], deadline: float) -> Completion:
        return self._generator.reply(prompt, tuple(answers))


class _Generator:
    """Decodes greedily, so the same prompt gives the same reply."""

    def __init__(self, name: str, tokenizer: Any, network: Any) -> None:
        self._name, self._tokenizer, self._network = name, tokenizer, network
        positions = getattr(network.config, "max_position_embeddings", None)
        self.context = int(positions or tokenizer.model_max_length)
        # The variants of an ablation ask the same questions until their games part.
        self.reply = lru_cache(_REMEMBERED_REPLIES)(self._generate)

    def encode(self, prompt: str) -> list[int]:
        if chat := bool(self._tokenizer.chat_template):
            prompt = self._tokenizer.apply_chat_template(
                [{"role": "user", "content": prompt}],
                add_generation_prompt=True,
                tokenize=False,
                enable_thinking=False,
            )
        else:
            prompt += "\n"
        return list(self._tokenizer.encode(prompt, add_special_tokens=not chat, verbose=False))

    def _generate(self, prompt: str, answers: tuple[str, ...]) -> Completion:
        import torch

        tokens = self.encode(prompt)
        inputs = torch.tensor([tokens], device=self._network.device)
        # A decoder repeats the prompt. One with an encoder of its own starts from a single token.
        start = 1 if self._network.config.is_encoder_decoder else len(tokens)
        end = self._tokenizer.eos_token_id
        try:
            output = self._network.generate(
                inputs,
                attention_mask=torch.ones_like(inputs),
                do_sample=False,
                max_new_tokens=_FREE_REPLY_TOKENS,
                eos_token_id=end,
                pad_token_id=end,
                prefix_allowed_tokens_fn=self._only(answers, start) if answers else None,
            )
        except (RuntimeError, MemoryError) as error:
            raise WorkError(f"The model {self._name} failed: {error}") from None
        reply = output[0, start:].tolist()
        text = self._tokenizer.decode(reply, skip_special_tokens=True)
        return Completion(text, len(tokens), len(reply))

    def _only(self, answers: Sequence[str], start: int) -> Callable[[int, Any], list[int]]:
        """Allows just the tokens that continue one of the answers."""
        end = self._tokenizer.eos_token_id
        spellings = [[*self._tokenizer.encode(a, add_special_tokens=False), end] for a in answers]

        def allowed(row: int, tokens: Any) -> list[int]:
            said = tokens[start:].tolist()
            return [s[len(said)] for s in spellings if s[: len(said)] == said != s] or [end]

        return allowed


@lru_cache(maxsize=1)
def _load(name: str) -> _Generator:
    """Once for each process, since an agent lasts only one episode."""
    try:
        import torch
        import transformers
    except ImportError:
        raise missing_extra("local-llm", "The agent llm without a base_url") from None
    transformers.logging.set_verbosity_error()
    source = str(at_home(name)) if name.startswith("~") else name
    try:
        config = transformers.AutoConfig.from_pretrained(source, trust_remote_code=False)
        kind: Any = (
            transformers.AutoModelForSeq2SeqLM
            if config.is_encoder_decoder
            else transformers.AutoModelForCausalLM
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        network = kind.from_pretrained(source, dtype="auto", trust_remote_code=False)
    except Exception as error:  # Each file format has errors of its own.
        cause = shortened(" ".join(str(error).split()), 300)
        raise InputError(
            f"Cannot load the model {name!r}: {cause} Give a model's name on Hugging Face or its "
            "folder, as in llm,model=NAME, or a server, as in llm,base_url=URL."
        ) from None
    if torch.cuda.is_available():
        network = network.to("cuda")
    elif 4 * network.num_parameters() < psutil.virtual_memory().total / 2:
        # Most processors only emulate 16-bit numbers, several times slower.
        network = network.float()
    return _Generator(name, tokenizer, network)
