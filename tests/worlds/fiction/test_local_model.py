"""A real small model, which the first run downloads."""

import math

import pytest

import fogbench
from fogbench import InputError
from fogbench.worlds.fiction.agents.models.local import LocalModel

# Imported now, so that it finds the user's own cache and not a test's empty one.
hub = pytest.importorskip("huggingface_hub.file_download")


@pytest.fixture(scope="module")
def transformers():
    return pytest.importorskip("transformers")


@pytest.fixture(scope="module")
def small_model(transformers):
    name = "HuggingFaceTB/SmolLM2-135M-Instruct"
    try:
        hub.hf_hub_download(name, "model.safetensors")
    except OSError as error:
        pytest.skip(f"{name} cannot be downloaded: {error}")
    return name


@pytest.mark.slow
def test_a_real_model_plays_with_no_unusable_reply(small_model):
    episode = fogbench.play("fiction", f"llm,model={small_model}", options={"max_steps": 1}).episode
    goals, choice = episode.explanations["agent"][0]["calls"]
    assert not episode.faults
    assert goals["reply_tokens"] > 2
    assert choice["reply"].removeprefix("check ") in ("1", "2", "3", "4")
    assert choice["prompt_tokens"] > 100

    model = LocalModel(small_model, context=100)
    assert (model.fits("Hello."), model.fits("Hello. " * 50)) == (True, False)
    question = "What is the capital of France? Answer with one word."
    assert model.complete(question, ["Rome", "Paris", "Oslo"], math.inf).text == "Paris"


@pytest.mark.slow
def test_a_folder_with_an_encoder_decoder_is_held_to_the_answers(
    transformers, small_model, tmp_path
):
    tokenizer = transformers.AutoTokenizer.from_pretrained(small_model)
    sizes = {"d_model": 8, "d_kv": 4, "d_ff": 8, "num_layers": 1, "num_heads": 2}
    config = transformers.T5Config(vocab_size=len(tokenizer), decoder_start_token_id=0, **sizes)
    for part in (tokenizer, transformers.T5ForConditionalGeneration(config)):
        part.save_pretrained(tmp_path)
    answers = ["12", "check 17"]
    assert LocalModel(str(tmp_path), 4096).complete("Which?", answers, math.inf).text in answers

    (tmp_path / "model.safetensors").write_bytes(b"cut")
    with pytest.raises(InputError, match="Cannot load the model"):
        LocalModel(f"{tmp_path}/", 4096)
