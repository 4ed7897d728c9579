"""The learned clarifiers: in MM-IGLU's block world, and behind the robot's command parser."""

import json
import re

import numpy as np
import pytest
import torch
from PIL import Image
from tokenizers.processors import TemplateProcessing
from transformers import (
    AutoTokenizer,
    BartConfig,
    BartForConditionalGeneration,
    RobertaConfig,
    RobertaModel,
)

from common import DOMAIN, PROFILE, ROOT, data, json_lines, scene, tiles
from tiny_llava import save_tiny_llava
from wary.blocks import BlocksClarifier, BlockWorld
from wary.blocks._facts import facts_of
from wary.blocks._wording import is_grounded
from wary.blocks.data import read_split
from wary.clarify import Clarifier, answered, question_about, read_command
from wary.errors import BadInputError
from wary.profile import load_profile

WORLD = BlockWorld.of([(0, 0, 0, "red"), (1, 0, 0, "red"), (0, 1, 0, "orange")])


def test_descriptions_match_the_datas_and_give_its_counts_back():
    for row in json_lines(data("mm_iglu", "dev.jsonl").read_text()):
        world = BlockWorld.of(row["blocks"])
        assert world.description() == row["description"]
        assert BlockWorld.described(row["description"]).counts == world.counts


@pytest.mark.parametrize(
    ("command", "kind", "colours"),
    [
        ("Break the green blocks.", "missing", ["green"]),
        ("Destroy the purpel block", "missing", ["purple"]),
        ("Place a green block, then break the green block.", "missing", []),
        ("Break the yellow block.", "found", ["yellow"]),
        ("Put a blue block on the red block.", "one_of_several", ["red"]),
        ("Put a blue block on the eastmost red block.", "one_of_several", []),
        ("Remove the 3 red blocks.", "too_few", ["red"]),
        ("Add blue blocks on top.", "uncounted", ["blue"]),
    ],
)
def test_facts_are_checked_in_code(command, kind, colours):
    assert getattr(facts_of(command, WORLD), kind) == colours


def test_a_question_that_invents_a_colour_or_a_shape_is_not_grounded():
    questions = ["Which red tower?", "Which green block?", "Next to the wall?"]
    assert [is_grounded(q, "Break the towers.", WORLD) for q in questions] == [True, False, False]


def test_no_question_on_dev_mentions_what_is_not_there_and_a_slip_is_kept():
    rows = read_split(data("mm_iglu"), "dev")
    clarifier = BlocksClarifier(load_profile("default", {"clarifier.slip": 0.1}))
    results = [(row, clarifier.clarify(row.command, row.world)) for row in rows]
    assert all(is_grounded(asked.question, row.command, row.world) for row, asked in results)
    assert np.mean([not asked.ask for row, asked in results if row.ask]) <= 0.15
    assert np.mean([asked.ask for row, asked in results if not row.ask]) < 0.6


def test_the_command_line_takes_blocks_or_a_description(cli, tmp_path):
    rows = [
        {"command": "break a green block", "blocks": [[0, 0, 0, "Red"]]},
        {
            "command": "Facing north, destroy the red block.",
            "description": "there are one red blocks",
        },
        {"command": "Break it.", "blocs": []},
    ]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    asked, clear, wrong = json_lines(
        cli("clarify", "--batch", "rows.jsonl", "--domain", "blocks").out
    )
    assert (asked["category"], "no green blocks" in asked["question"]) == ("BLOCK MISSING", True)
    assert (clear["ask"], clear["question"]) == (False, None)
    assert "unknown key 'blocs'; did you mean 'blocks'" in wrong["error"]


def test_the_benchmark_beats_its_baselines(cli):
    summary = json.loads(cli("bench", "clarify", data("mm_iglu"), "--json").out)
    value, low, high = summary["macro_f1"]
    assert low < value < high
    assert value > summary["tfidf_baseline"]["macro_f1"][0]
    assert summary["mrr"][0] > summary["mrr_of_bm25"][0]


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    """A set in MM-IGLU's form that tiny random models can learn, and one model of each kind."""
    folder = tmp_path_factory.mktemp("toy")
    Image.fromarray(tiles()).save(folder / "world.png")
    world = {"blocks": [[0, 0, 0, "red"]], "image": "world.png"}
    rows = [
        {"command": "turn left", "ask": False},
        {"command": "stop", "ask": True, "question": "Which way"},
    ]
    (folder / "train.jsonl").write_text("\n".join(json.dumps(world | row) for row in rows * 20))
    tokenizer = AutoTokenizer.from_pretrained(save_tiny_llava(folder / "multimodal"))
    tokenizer.backend_tokenizer.post_processor = TemplateProcessing(
        "<s> $A </s>", None, [("<s>", 1), ("</s>", 2)]
    )
    tokenizer.save_pretrained(folder / "text")
    sizes = {
        f"{part}_{key}": n
        for part in ("encoder", "decoder")
        for key, n in (("layers", 1), ("attention_heads", 2), ("ffn_dim", 64))
    }
    ids = {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2, "decoder_start_token_id": 2}
    torch.manual_seed(0)
    config = BartConfig(vocab_size=len(tokenizer), d_model=64, init_std=0.2, **sizes, **ids)
    BartForConditionalGeneration(config).save_pretrained(folder / "text")
    return folder


@pytest.mark.parametrize(
    ("kind", "more"),
    [
        ("text", ["--strategy", "monolithic"]),
        ("text", ["--strategy", "two_step", "--with-facts"]),
        ("multimodal", ["--multitask", "--layers", 1, "--clear-share", 0.9]),
    ],
)
def test_the_papers_models_learn_when_and_what_to_ask(cli, toy, tmp_path, monkeypatch, kind, more):
    monkeypatch.setenv("WARY_CACHE", str(tmp_path))
    learning = ["--epochs", 25, "--learning-rate", 0.01, "--rank", 16, "--out", "made"]
    ran = cli("train", "clarifier", toy, "--kind", kind, "--base", toy / kind, *more, *learning)
    assert re.search(r"is 1\.000", ran.out), ran.out
    ran = cli(
        "clarify",
        "--batch",
        toy / "train.jsonl",
        "--domain",
        "blocks",
        "--set",
        "clarifier.generator=made",
    )
    assert [row["question"] for row in json_lines(ran.out)[:2]] == [None, "Which way"]


@pytest.mark.parametrize("layers", [0, 1])
def test_an_encoder_is_blended_in_only_beside_the_linear_model_that_it_was_chosen_with(
    cli, toy, tmp_path, monkeypatch, layers
):
    monkeypatch.setenv("WARY_CACHE", str(tmp_path))
    tokenizer = AutoTokenizer.from_pretrained(toy / "text")
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    config = RobertaConfig(vocab_size=len(tokenizer), num_hidden_layers=2, pad_token_id=0, **sizes)
    RobertaModel(config).save_pretrained("base")
    tokenizer.save_pretrained("base")
    # The linear model does not see capitals, so only the encoder can tell these apart.
    questions = ["Which color?", "How many blocks?", "Which direction?"]
    rows = [{"command": "STOP", "ask": True, "question": own} for own in questions]
    rows += [{"command": "stop", "ask": False}] * 3
    lines = (json.dumps({"blocks": [[0, 0, 0, "red"]]} | row) for row in rows * 5)
    (tmp_path / "train.jsonl").write_text("\n".join(lines))
    cli("train", "clarifier", ".", "--out", "linear")
    linear, tuning = (
        ["--set", "clarifier.blocks_model=linear"],
        ["--epochs", 30, "--learning-rate", 0.01, "--layers", layers],
    )
    ran = cli(
        "train",
        "clarifier",
        ".",
        "--kind",
        "encoder",
        "--base",
        "base",
        *tuning,
        *linear,
        "--out",
        "own",
    )
    assert "is 1.000" in ran.out, ran.out

    def chances(*more):
        ran = cli("clarify", "--batch", "train.jsonl", "--domain", "blocks", *more)
        return [row["chance"] for row in json_lines(ran.out)[2:4]]

    asked, clear = chances("--set", "clarifier.blocks_encoder=own", *linear)
    assert asked > clear + 0.2
    assert chances("--set", "clarifier.blocks_encoder=own") == chances()


def test_on_the_robot_the_model_removes_no_question_and_adds_few():
    clarifier, added = Clarifier(DOMAIN, PROFILE), []
    for row in json_lines((ROOT / "test/cases/command_wordings.jsonl").read_text()):
        command, seen = read_command(DOMAIN, row["command"]), scene(*row["sees"])
        parsers, both = (
            question_about(DOMAIN, command, seen),
            clarifier.question_about(command, seen),
        )
        assert parsers is None or both == parsers
        added += [both is not None] * (parsers is None)
    assert np.mean(added) <= 0.01


def test_a_question_that_the_model_adds_is_settled_by_a_yes():
    wary_of_all = Clarifier(DOMAIN, PROFILE)
    wary_of_all._threshold = 0.0
    command = read_command(DOMAIN, "Turn left, then right.")
    question = wary_of_all.question_about(command, scene())
    assert question.text == "Have I got it right? Turn left?"
    confirmed = answered(DOMAIN, command, question, "yes")
    assert (confirmed.legs, wary_of_all.question_about(confirmed, scene())) == (command.legs, None)


@pytest.mark.parametrize(
    "words",
    [
        "There is a red block, two blue blocks and 2 more red blocks.",
        "There are 3 red and 2 blue blocks",
    ],
)
def test_a_description_in_ones_own_words_is_counted_right(words):
    assert {c: n for c, n in BlockWorld.described(words).counts.items() if n} == {
        "red": 3,
        "blue": 2,
    }
    with pytest.raises(BadInputError, match="'green' needs a count"):
        BlockWorld.described(f"{words} and some green blocks")
