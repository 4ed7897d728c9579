"""A LoRA adapter as one safetensors file, which says what it was made for."""

import json
import re
from pathlib import Path
from typing import Any

from wary._files import digest, read_bytes, replacing
from wary._hub import model_id
from wary._schema import check_format, check_made_for
from wary.errors import BadInputError
from wary.profile import PlannerSettings

FORMAT = 1


def adapter_id(settings: PlannerSettings) -> str:
    return digest(read_bytes(Path(settings.adapter)))


def check_adapter(settings: PlannerSettings) -> dict[str, Any]:
    """It is not tied to a precision or a device, so one made on a desktop loads on a Jetson."""
    if not settings.adapter:
        return {}
    path = Path(settings.adapter)
    data = read_bytes(path)
    try:
        length = int.from_bytes(data[:8], "little")
        header = json.loads(data[8 : 8 + length])
        about: dict[str, Any] = json.loads(header.pop("__metadata__")["wary"])
        if 8 + length + max(t["data_offsets"][1] for t in header.values()) != len(data):
            raise ValueError
    except (KeyError, ValueError, TypeError, AttributeError) as error:
        raise BadInputError(f"{path}: not an adapter that wary made, or a broken one") from error
    check_format(about, FORMAT, path)
    wanted = {"model": model_id(settings.model)}
    check_made_for(about["made_for"], wanted, path, "wary refine`, or set `planner.adapter: ''")
    return about


def add_lora(network: Any, rank: int) -> Any:
    """On every linear layer of the language model, and on nothing that sees."""
    from peft import LoraConfig, get_peft_model

    decoder = network.get_decoder()
    prefix = next(name for name, module in network.named_modules() if module is decoder)
    targets = rf"{re.escape(prefix)}\..*_proj"
    return get_peft_model(network, LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=targets))


def lora_weights(network: Any) -> dict[str, Any]:
    """By their names within the language model, which transformers has not moved about."""
    return {n: p for n, p in network.get_decoder().named_parameters() if ".lora_" in n}


def save_adapter(network: Any, rank: int, settings: PlannerSettings, path: Path) -> None:
    import safetensors.torch

    about = {"format": FORMAT, "made_for": {"model": model_id(settings.model)}, "rank": rank}
    tensors = {name: value.detach().half().cpu() for name, value in lora_weights(network).items()}
    with replacing(path) as scratch:
        scratch.write_bytes(safetensors.torch.save(tensors, {"wary": json.dumps(about)}))


def apply_adapter(network: Any, settings: PlannerSettings) -> None:
    import safetensors.torch

    wrapped = add_lora(network, check_adapter(settings)["rank"])
    stored = safetensors.torch.load_file(settings.adapter)
    for name, weight in lora_weights(network).items():
        weight.data.copy_(stored[name])
    if not settings.load_in_4bit:  # Rounded to 4 bits, a merged change would be lost.
        wrapped.merge_and_unload()
    network.eval()
