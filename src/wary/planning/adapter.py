"""A LoRA adapter as one safetensors file, which says what it was made for."""

import re
from pathlib import Path
from typing import Any

from wary.profile import PlannerSettings
from wary.support.hub import model_id
from wary.support.schema import check_made_for
from wary.support.tensors import Tensors, load_tensors, save_tensors

FORMAT = 1
_SCALE = 2


def read_adapter(settings: PlannerSettings) -> tuple[Tensors, int]:
    """Its weights and rank. It is tied to no precision or device, so it also loads on a Jetson."""
    path = Path(settings.adapter)
    tensors, about = load_tensors(path, "an adapter", "rank", FORMAT)
    wanted = {"model": model_id(settings.model)}
    check_made_for(about["made_for"], wanted, path, "wary refine`, or set `planner.adapter: ''")
    return tensors, about["rank"]


def check_adapter(settings: PlannerSettings) -> None:
    if settings.adapter and not settings.server.url:
        read_adapter(settings)


def add_lora(network: Any, rank: int) -> Any:
    """On every linear layer of the language model, and on nothing that sees."""
    from peft import LoraConfig, get_peft_model

    decoder = network.get_decoder()
    prefix = next(name for name, module in network.named_modules() if module is decoder)
    targets = rf"{re.escape(prefix)}\..*_proj"
    return get_peft_model(
        network, LoraConfig(r=rank, lora_alpha=_SCALE * rank, target_modules=targets)
    )


def lora_weights(network: Any) -> dict[str, Any]:
    """By their names within the language model, which transformers has not moved about."""
    return {n: p for n, p in network.get_decoder().named_parameters() if ".lora_" in n}


def save_adapter(network: Any, rank: int, settings: PlannerSettings, path: Path) -> None:
    about = {"format": FORMAT, "made_for": {"model": model_id(settings.model)}, "rank": rank}
    weights = lora_weights(network).items()
    save_tensors({name: own.detach().half().cpu().numpy() for name, own in weights}, about, path)


def apply_adapter(network: Any, settings: PlannerSettings) -> None:
    stored, rank = read_adapter(settings)
    if settings.load_in_4bit:  # Rounded to 4 bits, a merged change would be lost.
        add_lora(network, rank)
        for name, weight in lora_weights(network).items():
            weight.data.copy_(weight.new_tensor(stored[name]))
        network.eval()
        return
    # Wrapping each layer only to merge it again would add seconds to every start.
    for name in (name for name in stored if ".lora_A." in name):
        weight = network.get_decoder().get_submodule(name.partition(".lora_A.")[0]).weight.data
        exact = weight.float()
        down, up = (exact.new_tensor(stored[own]) for own in (name, name.replace("_A.", "_B.")))
        weight.copy_(exact + _SCALE * up @ down)
