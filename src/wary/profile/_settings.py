"""Every setting of the stack, with the values that it may take."""

import json
import re
from typing import Annotated, Literal

import shapely
from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from wary.support.schema import Section

_Positive = Annotated[float, Field(gt=0)]
_Share = Annotated[float, Field(ge=0, le=1)]
_Angle = Annotated[float, Field(gt=0, lt=180)]
_Device = Literal["auto", "cpu", "cuda"]


def _ros_name(name: str) -> str:
    if not re.fullmatch(r"(/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*)?", name, re.ASCII):
        raise ValueError(
            f"'{name}' is no ROS name: each part between slashes takes letters, digits and _, "
            "and starts with no digit"
        )
    return name


_RosName = Annotated[str, AfterValidator(_ros_name)]
_Topic = Annotated[str, Field(min_length=1), AfterValidator(_ros_name)]


class CameraSettings(Section):
    source: str
    bag_topic: str
    rate_hz: _Positive
    loop: bool
    field_of_view_deg: _Angle
    height_m: _Positive
    ahead_m: float
    pitch_deg: float = Field(ge=-45, le=45)


class Mount(Section):
    """From the robot's centre on the ground. Pitch is positive downward."""

    ahead_m: float
    left_m: float
    height_m: _Positive
    yaw_deg: float = Field(ge=-360, le=360)
    pitch_deg: float = Field(ge=-90, le=90)
    roll_deg: float = Field(ge=-360, le=360)
    min_range_m: float = Field(ge=0)


class LidarSettings(Mount):
    blank_is_free: bool


class SideCamera(Section):
    topic: _Topic
    yaw_deg: float = Field(ge=-180, le=180)
    field_of_view_deg: _Angle


LookMethod = Literal["recapture", "zoom", "pan", "camera"]


class LookSettings(Section):
    ways: tuple[LookMethod, ...]
    delay_s: float = Field(ge=0)
    pan_deg: float = Field(gt=0, le=60)
    pan_driver: Literal["position", "trajectory", "carla"]
    pan_joint: str
    pan_joints: tuple[str, ...]
    settle_s: float = Field(ge=0)
    cameras: dict[str, SideCamera]

    @model_validator(mode="after")
    def _has_its_joint(self) -> "LookSettings":
        if self.pan_joints and self.pan_joint not in self.pan_joints:
            raise ValueError(f"pan_joints has to hold the pan_joint, '{self.pan_joint}'")
        return self


class PerceptionSettings(Section):
    detector: str
    encoder: str
    runtime: Literal["openvino", "torch"]
    device: _Device
    int8_ranges: str
    head: str
    calibration: str
    watcher: str
    lookout: str
    reads_road: bool
    score: Literal["calibrated", "paper"]
    threshold: _Share
    max_rate_hz: _Positive
    resting_hz: _Positive
    quick_hz: float = Field(ge=0)
    frame_timeout_s: _Positive


def _as_json_object(given: object) -> str:
    """As text, since each setting is also a ROS parameter."""
    fields = json.loads(given or "{}") if isinstance(given, str) else given
    if not isinstance(fields, dict):
        raise ValueError("give a mapping of fields to their values")
    return json.dumps(fields, sort_keys=True, default=str) if fields else ""


class ServerSettings(Section):
    url: str = Field(pattern=r"^(https?://[^\s@/]+(/\S*)?)?$")
    key_variable: str
    timeout_s: _Positive
    retries: int = Field(ge=0, le=10)
    sends_image: bool
    fields: Annotated[str, BeforeValidator(_as_json_object)]


class PlannerSettings(Section):
    model: str
    adapter: str
    runtime: Literal["auto", "torch"]
    device: _Device
    load_in_4bit: bool
    decoding: Literal["free", "grammar", "shielded"]
    facts_in_prompt: bool
    examples: int = Field(ge=0)
    max_new_tokens: int = Field(gt=0, le=1024)
    watches: bool
    always_plans: bool
    second_opinion: str
    open_question: bool
    server: ServerSettings


class ClarifierSettings(Section):
    model: str
    blocks_model: str
    blocks_encoder: str
    generator: str
    proposals: int = Field(ge=0, le=5)
    reader: str
    slip: float = Field(ge=0, lt=1)
    least_colour: _Share


class GateSettings(Section):
    kind: Literal["verified", "paper"]
    threshold: _Share
    checker: Literal["spot", "nusmv"]
    encoding: Literal["stepwise", "paper"]
    calibration: str
    certificate: str


class MissionSettings(Section):
    max_looks: int = Field(gt=0)
    first_seek_m: float = Field(ge=0)
    seek_m: float = Field(ge=0)
    max_plans: int = Field(gt=0)
    places: str
    max_questions: int = Field(ge=0)
    answer_timeout_s: _Positive
    reply_timeout_s: _Positive


class ExecutorSettings(Section):
    back_end: Literal["follower", "nav2"]
    odometry: Literal["topic", "commanded"]
    axle_behind_m: float
    rate_hz: float = Field(ge=10, le=200)
    max_speed_mps: _Positive
    reverse_mps: float = Field(ge=0, le=0.5)
    max_turn_rate_radps: _Positive
    max_acceleration_mps2: _Positive
    braking_mps2: float = Field(ge=0)
    cornering_mps2: float = Field(ge=0)
    max_lag_s: _Positive
    sight_m: _Positive
    half_width_m: _Positive
    outline_m: tuple[float, ...]
    height_m: _Positive
    clearance_m: float = Field(ge=0, le=0.3)
    free_for_s: float = Field(ge=0)
    obstacle_gap_m: _Positive
    agreeing_scenes: int = Field(gt=0)
    max_scene_age_s: _Positive
    max_odometry_age_s: _Positive
    max_plan_age_s: _Positive
    max_wait_s: _Positive
    fault_timeout_s: _Positive
    peer_silence_s: _Positive
    peer_timeout_s: _Positive

    @field_validator("outline_m")
    @classmethod
    def _is_a_polygon(cls, own_m: tuple[float, ...]) -> tuple[float, ...]:
        if own_m and (len(own_m) < 6 or len(own_m) % 2):
            raise ValueError("give ahead and left for each of three or more corners, in one list")
        corners = list(zip(own_m[::2], own_m[1::2], strict=True))
        if own_m and not (own := shapely.Polygon(corners)).is_valid:
            raise ValueError("its sides cross each other")
        if own_m and not own.contains(shapely.Point(0, 0)):
            raise ValueError("it has to go round the robot's centre")
        return own_m

    @property
    def outline(self) -> list[tuple[float, float]]:
        """With none given, a square of three quarters of the strip's width."""
        half_m = 0.75 * self.half_width_m
        own_m = self.outline_m or [half_m * sign for sign in (1, 1, -1, 1, -1, -1, 1, -1)]
        return list(zip(own_m[::2], own_m[1::2], strict=True))

    @property
    def brakes_mps2(self) -> float:
        return self.braking_mps2 or self.max_acceleration_mps2

    @property
    def gentle_mps2(self) -> float:
        """Twice the rate of a stop that is foreseen, which leaves the rest for the brakes' lag."""
        return min(self.max_acceleration_mps2, self.brakes_mps2)

    @property
    def slowing_m(self) -> float:
        """The length of such a stop from the top speed."""
        return self.max_speed_mps**2 / self.gentle_mps2

    @property
    def watched_m(self) -> float:
        """Nothing further ahead can slow the robot down."""
        return self.obstacle_gap_m + self.slowing_m

    @property
    def usual_scene_age_s(self) -> float:
        """On a computer that keeps up, no scene gets older."""
        return min(self.max_scene_age_s, 2.0)


class RouteSettings(Section):
    source: Literal["landmark", "distance", "taught", "map"]
    file: str
    frame: str
    map_signals: dict[str, str]
    look_ahead_m: _Positive
    distance_m: _Positive
    turn_radius_m: _Positive
    commit_m: _Positive
    hold_before_m: _Positive
    entry_after_m: float
    from_edge_m: float
    lane_m: _Positive
    keep: Literal["right", "left"]
    landmark_scale: _Positive
    green_s: _Positive
    unseen_light_s: _Positive
    fresh_green_wait_s: float = Field(ge=0)

    @property
    def oncoming_side(self) -> int:
        """1 where the oncoming lane lies on the left, and -1 where it lies on the right."""
        return 1 if self.keep == "right" else -1


class Nav2Settings(Section):
    action: _Topic
    velocity: _Topic
    path: _Topic
    controller: _RosName
    guards: tuple[_Topic, ...]
    silence_s: _Positive
    arrived_m: _Positive


class SimSettings(Section):
    scenario: str
    report: str
    camera_hz: _Positive


Mode = Literal["armed", "shadow", "stopped"]


class BaseSettings(Section):
    dialect: Literal["twist", "twist_stamped", "auto", "carla"]
    start: Mode
    needs_certificate: bool
    sign_of_life_s: float = Field(ge=0)
    deadman_button: int = Field(ge=0)
    command_timeout_s: _Positive
    wheelbase_m: _Positive
    confirmed: tuple[str, ...]

    @property
    def turns_on_the_spot(self) -> bool:
        return self.dialect != "carla"


class ConsoleSettings(Section):
    host: str = Field(min_length=1)
    port: int = Field(ge=0, le=65535)
    names: tuple[str, ...]


class RecordSettings(Section):
    folder: str
    budget_mb: _Positive
    frames_hz: float = Field(ge=0, le=30)


class TopicSettings(Section):
    image: _Topic
    camera_info: _Topic
    odometry: _Topic
    velocity: _Topic
    clock: _Topic
    scan: _RosName
    depth: _RosName
    depth_info: _Topic
    cloud: _RosName
    tf: _RosName
    joint_states: _Topic
    pan_command: _Topic
    emergency_stop: _RosName
    joy: _RosName
    imu: _RosName
    vehicle_info: _Topic
    map: _Topic

    @property
    def has_range(self) -> bool:
        return bool(self.scan or self.depth or self.cloud)


class NetworkSettings(Section):
    discovery: Literal["loopback", "subnet"]
    clock: Literal["wall", "sim"]
    namespace: _RosName


NodeName = Literal[
    "camera",
    "perception",
    "clarifier",
    "planner",
    "gate",
    "executor",
    "base",
    "brake",
    "mission",
    "recorder",
    "console",
    "sim",
]


class Profile(Section):
    """config/profiles/default.yaml gives each setting's meaning and default."""

    format: int
    domain: str
    nodes: tuple[NodeName, ...]
    network: NetworkSettings
    topics: TopicSettings
    camera: CameraSettings
    lidar: LidarSettings
    depth: Mount
    perception: PerceptionSettings
    looks: LookSettings
    clarifier: ClarifierSettings
    planner: PlannerSettings
    gate: GateSettings
    mission: MissionSettings
    executor: ExecutorSettings
    route: RouteSettings
    nav2: Nav2Settings
    base: BaseSettings
    console: ConsoleSettings
    records: RecordSettings
    sim: SimSettings

    @model_validator(mode="after")
    def _stands_between(self) -> "Profile":
        if self.executor.back_end == "nav2" and self.nav2.velocity == self.topics.velocity:
            raise ValueError("nav2.velocity and topics.velocity are one topic, which bypasses wary")
        if self.route.frame and not self.topics.tf:
            raise ValueError("route.frame is placed by tf, so topics.tf cannot be empty")
        return self

    @property
    def can_reverse(self) -> bool:
        return self.executor.reverse_mps > 0 and self.base.turns_on_the_spot

    @property
    def knows_lanes(self) -> bool:
        return self.route.source == "map" or self.perception.reads_road

    @property
    def north_from(self) -> Literal["map", "imu", "start"]:
        return "map" if self.route.source == "map" else "imu" if self.topics.imu else "start"
