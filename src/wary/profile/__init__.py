"""A profile: every setting of the stack, as a YAML file that extends the default one."""

from wary.profile._loading import TRAINED_FILES as TRAINED_FILES
from wary.profile._loading import load_profile, with_overrides
from wary.profile._settings import CameraSettings as CameraSettings
from wary.profile._settings import ConsoleSettings as ConsoleSettings
from wary.profile._settings import ExecutorSettings as ExecutorSettings
from wary.profile._settings import LidarSettings as LidarSettings
from wary.profile._settings import LookMethod as LookMethod
from wary.profile._settings import LookSettings as LookSettings
from wary.profile._settings import Mode as Mode
from wary.profile._settings import Mount as Mount
from wary.profile._settings import Nav2Settings as Nav2Settings
from wary.profile._settings import NetworkSettings as NetworkSettings
from wary.profile._settings import NodeName as NodeName
from wary.profile._settings import PerceptionSettings as PerceptionSettings
from wary.profile._settings import PlannerSettings as PlannerSettings
from wary.profile._settings import Profile
from wary.profile._settings import RecordSettings as RecordSettings
from wary.profile._settings import RouteSettings as RouteSettings
from wary.profile._settings import ServerSettings as ServerSettings
from wary.profile._settings import SideCamera as SideCamera
from wary.profile._summaries import models_of as models_of
from wary.profile._summaries import opinions_identity as opinions_identity
from wary.profile._summaries import planner_identity as planner_identity
from wary.profile._summaries import shown_settings as shown_settings
from wary.profile._summaries import without_password as without_password

__all__ = ["Profile", "load_profile", "with_overrides"]
