# Every setting, with its default. Other profiles extend this one and list only what differs.
# In your own profile, a relative path counts from the profile's folder.
format: 1
domain: driving                 # a shipped domain, or a YAML file
nodes: [camera, perception, clarifier, planner, gate, executor, base, mission, recorder, console]

network:
  discovery: loopback           # loopback: this computer only; subnet: other hosts too
  clock: wall                   # sim: ROS time comes from /clock
  namespace: ""                 # topics sit under it, unless they start with /

topics:
  image: camera/image_raw       # a name that ends in /compressed carries CompressedImage
  camera_info: camera/camera_info
  odometry: odom
  velocity: cmd_vel
  clock: /clock                 # with network.clock: sim
  scan: ""                      # a LaserScan; empty: no 2D lidar
  depth: ""                     # a depth image, 16UC1 or 32FC1; empty: none
  depth_info: depth/camera_info
  cloud: ""                     # a PointCloud2; empty: none
  tf: tf                        # with _static, it places those three; empty: the mounts below do
  joint_states: joint_states    # for the pan head
  pan_command: pan_controller/commands
  emergency_stop: ""            # a Bool that is true while the platform is stopped; empty: none
  joy: ""                       # a Joy, for the deadman button; empty: none
  imu: ""                       # an Imu whose yaw counts from east, for north; empty: none
  vehicle_info: vehicle_info    # with base.dialect: carla
  map: /carla/world_info        # with route.source: map and no route.file

camera:
  source: ""                    # an image, folder, video, bag, stream URL, or a device such as 0
  bag_topic: ""                 # needed when a bag has several image topics
  rate_hz: 5                    # for recordings; a live source sets its own pace
  loop: false
  field_of_view_deg: 90         # horizontal; a CameraInfo takes its place
  height_m: 0.7                 # above the ground
  ahead_m: 0.0                  # of the robot's centre
  pitch_deg: 0.0                # down is positive

# For a sensor that tf does not place. A point cloud takes the lidar's mount.
lidar:
  ahead_m: 0.0                  # of the robot's centre
  left_m: 0.0
  height_m: 0.3
  yaw_deg: 0.0
  pitch_deg: 0.0                # down is positive
  roll_deg: 0.0                 # 180 if it is upside down
  min_range_m: 0.3              # of a cloud; a scan gives its own
  blank_is_free: false          # true for a driver that sends NaN or 0 where a beam finds nothing

depth: {ahead_m: 0.0, left_m: 0.0, height_m: 0.45, yaw_deg: 0.0, pitch_deg: 0.0, roll_deg: 0.0,
        min_range_m: 0.2}

perception:
  detector: facebook/detr-resnet-50
  encoder: facebook/dinov2-small    # or a SigLIP or CLIP model; then train and calibrate again
  runtime: openvino             # or torch, which can use a GPU; the calibration holds for both
  device: auto                  # for the torch runtime: auto, cpu or cuda
  int8_ranges: models/perception/detector_int8.json   # empty: float32, calibrate again
  head: models/perception/general_head.safetensors
  calibration: calibration/general_perception.json
  watcher: models/perception/watcher.safetensors   # of the ground just ahead; empty: none
  lookout: models/perception/lookout.safetensors   # for a spoilt view and strange ground
  reads_road: false             # find junctions and stop lines from the road's colour
  score: calibrated             # the chance that no fact is wrong; paper: its Eq. 5
  threshold: 0.7                # under this score the robot looks again; the paper's t_p
  max_rate_hz: 4
  resting_hz: 1                 # while no plan runs, which leaves the computer to the planner
  quick_hz: 6                   # of the pass that may only stop a moving robot; 0: none
  frame_timeout_s: 10           # how long a look waits for the camera

looks:
  ways: [recapture, zoom]       # add pan for a pan head, and camera for the cameras below
  delay_s: 0.3                  # before a recapture
  pan_deg: 25
  pan_driver: position          # ros2_control's position or trajectory controller, or carla
  pan_joint: pan
  pan_joints: []                # all of the controller's, in its order; the others are held at 0
  settle_s: 0.1                 # after the head has arrived
  cameras: {}                   # left: {topic: ..., yaw_deg: 60, field_of_view_deg: 90}

clarifier:
  model: models/clarifier/driving.safetensors   # may add a question; empty: the parser alone
  blocks_model: models/clarifier/blocks.safetensors
  blocks_encoder: ""            # a text encoder whose chance is blended with that model's
  generator: ""                 # a text or multimodal model for the block world, in its place
  slip: 0                       # the share of ambiguous commands that may go unasked;
                                # 0: on the robot, the model asks only if it is sure
  least_colour: 0.29            # how well a thing has to match a colour; from `wary bench targets`
  proposals: 3                  # how many readings a model may offer for words that the parser lacks
  reader: models/reader/adapter.safetensors   # that model, unless planner.server.url is set

planner:
  model: HuggingFaceTB/SmolVLM-256M-Instruct
  adapter: models/planner/adapter.safetensors   # from `wary refine`; empty: the stock model
  runtime: auto                 # auto: SmolVLM on a CPU runs under OpenVINO; or torch
  device: auto                  # auto, cpu or cuda
  load_in_4bit: false
  decoding: shielded            # free, grammar or shielded
  facts_in_prompt: true         # false: image and command only, as in the paper
  examples: 0                   # how many of the domain's the prompt shows; a stock model needs 3
  max_new_tokens: 96
  watches: true                 # encode the picture ahead of a command, while the robot stands
  always_plans: false           # `wary plan` gives the model's plan even where it would not run
  second_opinion: ""            # an adapter that plans from the picture alone, and may only hold back
  open_question: false          # ask a large model whether anything in the picture forbids the step
  server:
    url: ""                     # an OpenAI-compatible server that runs the model, with its /v1
    key_variable: WARY_API_KEY  # the environment variable that holds its key
    timeout_s: 30               # for each request
    retries: 2
    sends_image: true           # false for a model that reads only text
    fields: ""                  # more for each request, such as {reasoning_effort: none}; a null leaves one out

gate:
  kind: verified                # verified: model check and score; paper: the FMDP score alone
  threshold: 0.7                # under this score a plan is refused; the paper's t_d
  checker: spot                 # nusmv: both checkers have to pass the plan
  encoding: stepwise            # paper: Algorithm 1 read literally, with the paper's rules
  calibration: calibration/decision.json   # for the FMDP score; empty: none
  certificate: ""               # from `wary calibrate`; it may raise the threshold

mission:
  max_looks: 4                  # per leg; then the robot stays put and says what it cannot see
  seek_m: 30                    # how far the robot drives on to find a later leg's landmark
  first_seek_m: 0               # and the first leg's, if it is hidden or a junction lies ahead
  max_plans: 3                  # per leg; each retry is told the rule that the last plan broke
  places: ""                    # a YAML file of places and hold lines, as `wary mark` writes it
  max_questions: 3
  answer_timeout_s: 60
  reply_timeout_s: 120          # how long another node may take to answer

executor:
  back_end: follower            # nav2: Nav2 drives to places, within the supervisor's limit
  odometry: topic               # commanded: add up the commands instead, where there is no robot
  axle_behind_m: 0              # from the odometry's origin to the axle that is the robot's centre
  rate_hz: 20
  max_speed_mps: 0.5            # at most 1.2, a walking pace, with no lidar
  reverse_mps: 0                # when told to, or to see a light again, if a lidar sees behind; 0: never
  max_turn_rate_radps: 0.8
  max_acceleration_mps2: 0.5    # a stop for a hazard or a fault is immediate
  braking_mps2: 0               # what the robot's brakes surely manage; 0: as its acceleration
  cornering_mps2: 0             # it slows for a curve that would pull harder; 0: it does not
  max_lag_s: 0.5                # odometry that follows a command later than this stops the robot
  sight_m: 2.0                  # how far a scene vouches for; the robot can always stop within it
  half_width_m: 0.4             # of the strip that has to be free
  outline_m: []                 # ahead, left, ahead, left...; empty: a square 3/4 of the strip wide
  height_m: 1.2                 # the robot passes under anything higher
  clearance_m: 0                # and over anything lower, such as a kerb; under 0.045 is always ground
  free_for_s: 6                 # ground stays free this long once seen; 0: it enters unseen ground
  obstacle_gap_m: 1.2           # from the robot's centre
  agreeing_scenes: 3            # in a row, before a light counts as green or a person as gone
  max_scene_age_s: 6.0          # from capture; past 2 s, only while all scenes are that slow
  max_odometry_age_s: 0.35      # and a range sensor's, or twice this if it is that slow
  max_plan_age_s: 60            # from the capture of the scene that the plan was approved for
  max_wait_s: 90                # a long red phase; then the mission ends as blocked
  fault_timeout_s: 5            # stale data stop the robot at once, and end the mission after this
  peer_silence_s: 0.35          # of the mission node, the base node or the clock stops the robot
  peer_timeout_s: 1.5           # and a node's silence ends the mission after this

route:
  source: landmark              # or taught, map, or distance: the line is where the robot stands
  file: ""                      # from `wary teach`, or an OpenDRIVE map
  frame: ""                     # the tf frame of mission.places, such as map; empty: the odometry's
  map_signals: {}               # for a landmark, the type of its signals in an OpenDRIVE map
  look_ahead_m: 0.7             # to the point that the robot steers toward, and further at speed
  distance_m: 3.0               # how far "go straight" goes with no landmark and no distance
  turn_radius_m: 1.0            # with no landmark
  commit_m: 0.8                 # this far past the hold line, the robot clears the junction
  hold_before_m: 3.7            # from the hold line to the landmark, or to a map's junction
  entry_after_m: 0.5            # from the landmark to the cross street
  from_edge_m: 0.4              # from the lane's edge to the landmark
  lane_m: 3.2                   # the usual width; an estimate may differ by a quarter
  keep: right
  landmark_scale: 1.0           # 0.5 for props of half the size that the domain gives
  green_s: 8.0                  # the shortest green that the lights here show
  unseen_light_s: 1.5           # how long it may near the cross street with its light out of sight
  fresh_green_wait_s: 0         # if the light would be unseen longer, wait this long for a new green

# With executor.back_end: nav2.
nav2:
  action: navigate_to_pose
  velocity: cmd_vel             # Nav2's, which only wary may listen to
  path: plan
  controller: controller_server # whose progress check waits while wary holds; empty: leave it alone
  guards: [navigate_to_pose, navigate_through_poses]   # actions whose other clients' goals are driven
  silence_s: 12                 # with no velocity and no path, Nav2 counts as dead after this
  arrived_m: 0.8                # a goal that Nav2 has reached lies at most this far away

base:
  dialect: twist                # twist_stamped; auto: whichever the robot listens for; or carla
  start: stopped                # armed, or shadow: decide and record, but never command
  needs_certificate: false      # true: an uncertified gate needs `wary arm --uncertified`
  sign_of_life_s: 0             # the operator may be silent this long while it moves; 0: for ever
  deadman_button: 0             # of topics.joy
  command_timeout_s: 0.3        # of silence from the executor
  wheelbase_m: 2.875            # with the carla dialect
  confirmed: []                 # settings that look wrong but are meant, such as camera.height_m

console:
  host: 127.0.0.1               # 0.0.0.0 opens it to the network, unencrypted
  port: 8642                    # the next free one if this is taken
  names: []                     # host names that browsers use, beside this computer's addresses

records:
  folder: ""                    # empty: wary/records in the user's data folder
  budget_mb: 2000               # beyond this, the oldest records are deleted
  frames_hz: 1                  # beside the frames that decisions were made on

sim:
  scenario: tour                # a shipped scenario, or a YAML file
  report: ""                    # where the scorer writes its JSON
  camera_hz: 6
