"""A real small model, which the first run downloads."""

import pytest

import fogbench
from fogbench import InputError, ModelError
from fogbench.llm.local import LocalModel
from fogbench.llm.messages import Message, Request
from fogbench.llm.settings import read_settings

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


def ask(model, prompt, choices=(), **options):
    request = Request((Message("user", prompt),), choices)
    return LocalModel(read_settings({"model": str(model), **options})).complete(request, 0)


@pytest.mark.slow
def test_a_real_model_plays_with_no_unusable_reply(small_model):
    pytest.importorskip("jericho")
    episode = fogbench.play("fiction", f"llm,model={small_model}", options={"max_steps": 1}).episode
    goals, choice = episode.explanations["agent"][0]["calls"]
    assert not episode.faults
    assert goals["reply_tokens"] > 2
    assert choice["reply"].removeprefix("check ") in ("1", "2", "3", "4")
    assert choice["prompt_tokens"] > 100

    with pytest.raises(ModelError, match="does not fit"):
        ask(small_model, "Hello. " * 50, context=100)
    question = "What is the capital of France? Answer with one word."
    assert ask(small_model, question, ("Rome", "Paris", "Oslo")).text == "Paris"
    assert ask(small_model, "Tell a story.", max_tokens=2).cut_off_at == 2


@pytest.mark.slow
def test_a_folder_with_an_encoder_decoder_is_held_to_the_answers(
    transformers, small_model, tmp_path
):
    tokenizer = transformers.AutoTokenizer.from_pretrained(small_model)
    sizes = {"d_model": 8, "d_kv": 4, "d_ff": 8, "num_layers": 1, "num_heads": 2}
    config = transformers.T5Config(vocab_size=len(tokenizer), decoder_start_token_id=0, **sizes)
    for part in (tokenizer, transformers.T5ForConditionalGeneration(config)):
        part.save_pretrained(tmp_path)
    answers = ("12", "check 17")
    assert ask(tmp_path, "Which?", answers).text in answers

    (tmp_path / "model.safetensors").write_bytes(b"cut")
    with pytest.raises(InputError, match="Cannot load the model"):
        ask(f"{tmp_path}/", "Which?")


@pytest.mark.slow
def test_a_stop_token_that_only_the_generation_config_names_ends_the_reply(
    transformers, small_model, tmp_path
):
    tokenizer = transformers.AutoTokenizer.from_pretrained(small_model)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1}
    config = transformers.LlamaConfig(vocab_size=len(tokenizer), num_attention_heads=2, **sizes)
    network = transformers.LlamaForCausalLM(config)
    network.lm_head.weight.data.zero_()  # All tokens tie, so it always says the first.
    network.generation_config.eos_token_id = [tokenizer.eos_token_id, 0]
    for part in (tokenizer, network):
        part.save_pretrained(tmp_path)
    reply = ask(tmp_path, "Which?", max_tokens=9)
    assert (reply.reply_tokens, reply.cut_off_at) == (1, None)
