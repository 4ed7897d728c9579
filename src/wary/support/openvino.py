"""What perception and the planner share in their use of OpenVINO."""

import sys
from typing import Any

from wary.errors import UnavailableError

# Seven bits: with eight, processors without VNNI overflow, and give other results.
WEIGHT_LIMIT = 63


def import_openvino(setting: str) -> Any:
    """`setting` is the profile's key that asks for it."""
    # OpenVINO reports every import to its makers unless this module is missing.
    sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]
    try:
        import openvino
    except ImportError as error:
        raise UnavailableError(
            f"OpenVINO is not installed: `pip install openvino`, or set {setting} to torch"
        ) from error
    return openvino
