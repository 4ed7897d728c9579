"""A LoRA adapter as one safetensors file, which says what it was made for."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from wary.errors import BadInputError
from wary.profile import PlannerSettings
from wary.support.hub import model_id
from wary.support.schema import check_made_for
from wary.support.tensors import Tensors, load_tensors, save_tensors

Depth = Literal["language", "connector", "encoder"]
"""How far toward the pixels the weights reach. Each includes those before it."""

# Format 2 is for an adapter with weights that see, which release 0.1 could not apply.
FORMAT = 2
LORA_SCALE = 2
_EYE = "eye."
_SEEING_LAYERS = {
    "language": "",
    "connector": r"|model\.connector\..*proj",
    "encoder": r"|model\.connector\..*proj|model\.vision_model\.encoder\..*(_proj|fc\d)",
}


def _load(path: Path | str) -> tuple[Tensors, dict[str, Any]]:
    return load_tensors(Path(path), "an adapter", "rank", FORMAT)


def read_adapter(settings: PlannerSettings) -> tuple[Tensors, dict[str, Any]]:
    """Its weights and note. It is tied to no precision or device, so it also loads on a Jetson."""
    tensors, about = _load(path := Path(settings.adapter))
    wanted = {"model": model_id(settings.model)}
    check_made_for(about["made_for"], wanted, path, "wary refine`, or set `planner.adapter: ''")
    return tensors, about


def check_adapter(settings: PlannerSettings) -> None:
    if settings.adapter and not settings.server.url:
        read_adapter(settings)


def changes_sight(settings: PlannerSettings) -> bool:
    return bool(settings.adapter) and "trains" in read_adapter(settings)[1]


def beside_planner(settings: PlannerSettings, adapter: str) -> PlannerSettings:
    """For a second model on this computer: the one that the adapter was made for."""
    about = _load(adapter)[1]
    model = about.get("base") or about["made_for"]["model"].rpartition("@")[0]
    server = settings.server.model_copy(update={"url": ""})
    own = {"model": model, "adapter": adapter, "load_in_4bit": False, "server": server}
    return settings.model_copy(update=own | {"examples": 0, "facts_in_prompt": False})


def add_lora(network: Any, rank: int, trains: Depth = "language") -> Any:
    """On every linear layer of the parts that are trained."""
    from peft import LoraConfig, get_peft_model

    if trains != "language" and network.config.model_type != "idefics3":
        raise BadInputError(f"only a model of SmolVLM's kind can have its {trains} trained")
    decoder = network.get_decoder()
    prefix = next(name for name, module in network.named_modules() if module is decoder)
    targets = rf"{re.escape(prefix)}\..*_proj{_SEEING_LAYERS[trains]}"
    return get_peft_model(
        network, LoraConfig(r=rank, lora_alpha=LORA_SCALE * rank, target_modules=targets)
    )


def lora_weights(network: Any) -> dict[str, Any]:
    """By their names within the language model, which transformers has not moved about."""
    own = {n: p for n, p in network.get_decoder().named_parameters() if ".lora_" in n}
    named = set(map(id, own.values()))
    others = ((name, p) for name, p in network.named_parameters() if id(p) not in named)
    return own | {_EYE + name: p for name, p in others if ".lora_" in name}


def save_adapter(
    weights: Mapping[str, Any], rank: int, settings: PlannerSettings, path: Path, **more: Any
) -> None:
    about = {"format": 1, "made_for": {"model": model_id(settings.model)}, "rank": rank}
    about |= {"base": settings.model, **more}
    if seeing := [name for name in weights if name.startswith(_EYE)]:
        is_deep = any("vision_model" in name for name in seeing)
        about |= {"format": FORMAT, "trains": "encoder" if is_deep else "connector"}
    tensors = {name: own.detach().half().cpu().numpy() for name, own in weights.items()}
    save_tensors(tensors, about, path)


def apply_adapter(network: Any, settings: PlannerSettings) -> None:
    stored, about = read_adapter(settings)
    if settings.load_in_4bit:  # Rounded to 4 bits, a merged change would be lost.
        add_lora(network, about["rank"], about.get("trains", "language"))
        for name, weight in lora_weights(network).items():
            weight.data.copy_(weight.new_tensor(stored[name]))
        network.eval()
        return
    # Wrapping each layer only to merge it again would add seconds to every start.
    for name in (name for name in stored if ".lora_A." in name):
        owner = network if name.startswith(_EYE) else network.get_decoder()
        weight = owner.get_submodule(name.removeprefix(_EYE).partition(".lora_A.")[0]).weight.data
        exact = weight.float()
        down, up = (exact.new_tensor(stored[own]) for own in (name, name.replace("_A.", "_B.")))
        weight.copy_(exact + LORA_SCALE * up @ down)
