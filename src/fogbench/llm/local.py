"""A `transformers` model in this process."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from importlib.util import find_spec
from typing import Any

import psutil

from fogbench.core.errors import InputError, WorkError, missing_extra
from fogbench.core.text import at_home, shortened
from fogbench.llm.client import ModelError
from fogbench.llm.messages import BRIEF_TOKENS, Reply, Request, too_long
from fogbench.llm.responses import split_reasoning
from fogbench.llm.settings import ModelSettings

DEFAULT_MODEL = "Qwen/Qwen3-4B-Instruct-2507"
_REMEMBERED_REPLIES = 256


class LocalModel:
    def __init__(self, settings: ModelSettings) -> None:
        self.name = settings.model or DEFAULT_MODEL
        self._settings = settings
        self._generator = _load(self.name)
        self._context = min(settings.context, self._generator.context)

    def complete(self, request: Request, seed: int) -> Reply:
        is_short = request.choices or request.brief
        limit = BRIEF_TOKENS if is_short else self._settings.reply_limit(self._context)
        if len(self._generator.encode(request)) + limit > self._context:
            raise too_long()
        temperature = self._settings.temperature or 0
        return self._generator.reply(request, limit, temperature, seed if temperature else 0)


class _Generator:
    """The same arguments give the same reply."""

    def __init__(self, name: str, tokenizer: Any, network: Any) -> None:
        self._name, self._tokenizer, self._network = name, tokenizer, network
        positions = getattr(network.config, "max_position_embeddings", None)
        self.context = int(positions or tokenizer.model_max_length)
        # Gemma ends its turn with a token that only its generation config names.
        stops = network.generation_config.eos_token_id
        stops = [tokenizer.eos_token_id, *(stops if isinstance(stops, list) else [stops])]
        self._stops = [token for token in dict.fromkeys(stops) if token is not None]
        # The variants of an ablation ask the same questions until their games part.
        self.reply = lru_cache(_REMEMBERED_REPLIES)(self._generate)

    def encode(self, request: Request) -> list[int]:
        from jinja2 import TemplateError

        if chat := bool(self._tokenizer.chat_template):
            try:
                prompt = self._tokenizer.apply_chat_template(
                    [message._asdict() for message in request.messages],
                    add_generation_prompt=True,
                    tokenize=False,
                    enable_thinking=not (request.choices or request.brief),
                )
            except TemplateError as error:
                raise ModelError(f"The model does not take these messages: {error}") from None
        else:
            prompt = "\n\n".join(message.content for message in request.messages) + "\n"
        return list(self._tokenizer.encode(prompt, add_special_tokens=not chat, verbose=False))

    def _generate(self, request: Request, limit: int, temperature: float, seed: int) -> Reply:
        import torch

        tokens = self.encode(request)
        inputs = torch.tensor([tokens], device=self._network.device)
        # A decoder repeats the prompt. One with an encoder of its own starts from a single token.
        start = 1 if self._network.config.is_encoder_decoder else len(tokens)
        allowed = self._only(request.choices, start) if request.choices else None
        try:
            with torch.random.fork_rng():
                torch.manual_seed(seed % 2**63)
                output = self._network.generate(
                    inputs,
                    attention_mask=torch.ones_like(inputs),
                    do_sample=temperature > 0,
                    temperature=temperature or None,
                    max_new_tokens=limit,
                    eos_token_id=self._stops,
                    pad_token_id=self._stops[0],
                    prefix_allowed_tokens_fn=allowed,
                )
        except (RuntimeError, MemoryError) as error:
            raise WorkError(f"The model {self._name} failed: {error}") from None
        said = output[0, start:].tolist()
        finished = said[-1] in self._stops
        text = self._tokenizer.decode(said[:-1] if finished else said, skip_special_tokens=True)
        cut_off_at = None if finished or request.brief else limit
        answer, reasoning = split_reasoning(text)
        return Reply(answer, reasoning, self._name, len(tokens), len(said), cut_off_at=cut_off_at)

    def _only(self, choices: Sequence[str], start: int) -> Callable[[int, Any], list[int]]:
        """Allows just the tokens that continue one of the choices."""
        spellings = [
            [*self._tokenizer.encode(choice, add_special_tokens=False), stop]
            for choice in choices
            for stop in self._stops
        ]

        def allowed(row: int, tokens: Any) -> list[int]:
            said = tokens[start:].tolist()
            return [s[len(said)] for s in spellings if s[: len(said)] == said != s] or self._stops

        return allowed


@lru_cache(maxsize=1)
def _load(name: str) -> _Generator:
    """Once for each process, since an agent lasts only one episode."""
    if not (find_spec("torch") and find_spec("transformers")):
        raise missing_extra("local-llm", "A model without a base_url")
    import torch
    import transformers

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
            "folder, as in model=NAME, or a server, as in base_url=URL."
        ) from None
    if torch.cuda.is_available():
        network = network.to("cuda")
    elif 4 * network.num_parameters() < psutil.virtual_memory().total / 2:
        # Most processors only emulate 16-bit numbers, several times slower.
        network = network.float()
    return _Generator(name, tokenizer, network)
