"""What other parts note or show of a profile."""

import re
from pathlib import Path
from typing import Any

from wary.profile._settings import PlannerSettings, Profile
from wary.support.files import digest, read_bytes
from wary.support.hub import model_id


def models_of(profile: Profile) -> list[str]:
    """Those that this computer's nodes run."""
    seeing = [profile.perception.detector, profile.perception.encoder]
    plans_here = "planner" in profile.nodes and not profile.planner.server.url
    return seeing * ("perception" in profile.nodes) + [profile.planner.model] * plans_here


def planner_identity(settings: PlannerSettings) -> dict[str, Any]:
    """What a calibration, a certificate or a cache notes of the planner."""
    if settings.server.url:
        return {"planner": {"model": settings.model, "served": True}}
    base = {"model": model_id(settings.model), "load_in_4bit": settings.load_in_4bit}
    if settings.adapter:
        base["adapter"] = digest(read_bytes(Path(settings.adapter)))
    return {"planner": base}


def opinions_identity(settings: PlannerSettings) -> list[object] | None:
    """None where no model is asked for one, as in the files of release 0.1."""
    second = settings.second_opinion and digest(read_bytes(Path(settings.second_opinion)))
    return [second, settings.open_question] if second or settings.open_question else None


def without_password(source: str) -> str:
    return re.sub(r"//[^/]*@", "//", source)


def shown_settings(profile: Profile) -> dict[str, Any]:
    """As others may see them: a stream's address can hold a password."""
    settings = profile.model_dump(mode="json")
    settings["camera"]["source"] = without_password(profile.camera.source)
    return settings
