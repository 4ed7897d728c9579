"""RT-DETR, D-FINE and OWLv2, as tiny models with random weights, against transformers' own way."""

import json
import string

import numpy as np
import pytest
import torch
import transformers as tf

from common import DOMAIN, tiles
from wary.domain import load_domain
from wary.perception import Perceiver
from wary.perception.detector import Detector, kinds_of
from wary.perception.finders import finder_of
from wary.profile import load_profile

SIDE_PX = 64
LABELS = ["person", "bicycle", "car", "motorbike", "bus", "truck", "traffic light", "stop sign"]
WORDS = ["a cone", "person"]
STAGES = {"out_indices": [2, 3, 4], "depths": [1] * 4, "hidden_sizes": [8, 16, 32, 32]}
SMALL = {
    "id2label": dict(enumerate(LABELS)),
    "encoder_in_channels": [16, 32, 32],
    "decoder_in_channels": [32] * 3,
    "num_queries": 20,
    "decoder_layers": 2,
    **dict.fromkeys(["d_model", "encoder_hidden_dim", "encoder_ffn_dim", "decoder_ffn_dim"], 32),
}


def rt_detr():
    backbone = tf.RTDetrResNetConfig(embedding_size=8, layer_type="basic", **STAGES)
    return tf.RTDetrForObjectDetection(tf.RTDetrConfig(backbone_config=backbone, **SMALL))


def d_fine():
    backbone = tf.HGNetV2Config(
        stem_channels=[3, 8, 8],
        stage_in_channels=[8, 8, 16, 32],
        stage_mid_channels=[8] * 4,
        stage_out_channels=[8, 16, 32, 32],
        stage_num_blocks=[1] * 4,
        stage_numb_of_layers=[1] * 4,
        **STAGES,
    )
    return tf.DFineForObjectDetection(tf.DFineConfig(backbone_config=backbone, **SMALL))


def owl():
    tower = {
        "hidden_size": 32,
        "intermediate_size": 32,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
    }
    config = tf.Owlv2Config(
        text_config=tower | {"vocab_size": 60, "max_position_embeddings": 32},
        vision_config=tower | {"image_size": SIDE_PX, "patch_size": 16},
        projection_dim=32,
    )
    return tf.Owlv2ForObjectDetection(config)


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    made, size = {}, {"height": SIDE_PX, "width": SIDE_PX}
    for build in (rt_detr, d_fine, owl):
        torch.manual_seed(0)
        model, folder = build().eval(), tmp_path_factory.mktemp(build.__name__)
        with torch.no_grad():  # As they are made, every box would have the same chances.
            for weight in (own for own in model.parameters() if own.ndim > 1):
                torch.nn.init.kaiming_normal_(weight, nonlinearity="linear")
        model.save_pretrained(folder)
        pictures = tf.Owlv2ImageProcessorPil if build is owl else tf.RTDetrImageProcessorPil
        pictures(size=size).save_pretrained(folder)
        made[build.__name__] = folder
    letters = [own + end for own in string.ascii_lowercase for end in ("", "</w>")]
    vocabulary = {own: n for n, own in enumerate([*letters, "<|startoftext|>", "<|endoftext|>"])}
    tf.CLIPTokenizer(vocab=vocabulary, merges=[], pad_token="a").save_pretrained(made["owl"])
    return made


def profile_with(folder, runtime="torch"):
    untrained = dict.fromkeys(["int8_ranges", "head", "calibration"], "")
    settings = untrained | {"detector": str(folder), "runtime": runtime}
    return load_profile("default", {"perception": settings})


@pytest.mark.parametrize("name", ["rt_detr", "d_fine"])
def test_each_label_is_scored_on_its_own_as_the_model_was_trained(folders, name):
    frame, folder = tiles(SIDE_PX, SIDE_PX), folders[name]
    pixels = tf.RTDetrImageProcessorPil.from_pretrained(folder)(frame, return_tensors="pt")
    with torch.no_grad():
        theirs = tf.AutoModelForObjectDetection.from_pretrained(folder)(**pixels)
    finder = finder_of(profile_with(folder).perception, [])
    chances, boxes = finder.find(frame, is_quick=False)
    assert chances == pytest.approx(theirs.logits[0].sigmoid().numpy(), abs=1e-4)
    assert boxes == pytest.approx(theirs.pred_boxes[0].numpy(), abs=1e-4)
    assert finder.any_of(np.array([[0.75, 0.5]])).tolist() == [0.75]
    assert finder.columns["motorcycle"] == LABELS.index("motorbike")


def test_owl_finds_the_words_that_it_is_given_in_a_padded_frame(folders):
    frame, folder = tiles(SIDE_PX // 2, SIDE_PX), folders["owl"]
    texts = tf.AutoTokenizer.from_pretrained(folder)(
        [f"a photo of a {word}" for word in WORDS], padding=True, return_tensors="pt"
    )
    pixels = tf.Owlv2ImageProcessorPil.from_pretrained(folder)(frame, return_tensors="pt")
    with torch.no_grad():
        theirs = tf.Owlv2ForObjectDetection.from_pretrained(folder)(**texts, **pixels)
    chances, boxes = finder_of(profile_with(folder).perception, WORDS).find(frame, is_quick=False)
    assert chances == pytest.approx(theirs.logits[0].sigmoid().numpy(), abs=1e-3)
    assert boxes == pytest.approx(theirs.pred_boxes[0].numpy() * (1, 2, 1, 2), abs=1e-3)


def test_with_owl_a_domain_may_name_what_no_detector_was_trained_on(folders, tmp_path):
    content = json.loads(DOMAIN.model_dump_json())
    content["classes"]["car"]["detector_labels"] = ["forklift"]
    (file := tmp_path / "yard.yaml").write_text(json.dumps(content))
    domain = load_domain(file)
    proposals, _ = Detector(domain, profile_with(folders["owl"]).perception).propose(tiles())
    assert ("forklift",) in {kinds_of(domain)[own.kind].labels for own in proposals}


def test_such_a_detector_is_a_name_in_a_profile_on_either_runtime(folders):
    profiles = [profile_with(folders["rt_detr"], runtime) for runtime in ("torch", "openvino")]
    with_torch, compiled = (Perceiver(DOMAIN, own).perceive(tiles()) for own in profiles)
    assert with_torch.objects
    assert compiled.chances == pytest.approx(with_torch.chances, abs=0.01)
