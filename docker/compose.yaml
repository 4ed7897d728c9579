# CARLA 0.9.16, its bridge and wary, on a machine with an NVIDIA GPU:
#   docker compose -f docker/compose.yaml up --build
name: wary

# Shared memory lists topics yet delivers nothing, unless network, IPC and user are all shared.
x-ros: &ros
  network_mode: host
  ipc: host
  user: root
x-gpu: &gpu
  resources:
    reservations:
      devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

services:
  carla:
    image: carlasim/carla:0.9.16
    command: bash CarlaUE4.sh -RenderOffScreen -nosound
    network_mode: host
    deploy: *gpu
    environment: {NVIDIA_DRIVER_CAPABILITIES: all}
    # The bridge connects once, and ends with status 0 if that fails.
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/2000"]
      interval: 5s
      retries: 60
  bridge:
    <<: *ros
    image: &bridge rwthika/carla-ros-bridge:0.9.16
    # A wary on the host is seldom root, and would get nothing through shared memory.
    environment: &udp {FASTDDS_BUILTIN_TRANSPORTS: "${TRANSPORTS:-UDPv4}"}
    command: >-
      ros2 launch carla_ros_bridge carla_ros_bridge.launch.py town:=${TOWN:-Town01} timeout:=60
      synchronous_mode_wait_for_vehicle_control_command:=True
    depends_on:
      carla: {condition: service_healthy}
  vehicle:
    <<: *ros
    image: *bridge
    environment: *udp
    command: ros2 launch carla_spawn_objects carla_spawn_objects.launch.py objects_definition_file:=/objects.json
    volumes: [../config/carla/objects.json:/objects.json:ro]
    depends_on: [bridge]
  wary:
    <<: *ros
    build:
      context: ..
      dockerfile: docker/Dockerfile.cuda
      args: {BASE: *bridge}
    command: wary up carla
    environment:
      WARY_WORKSPACES: /opt/ros/jazzy:/docker-ros/ws/install:/opt/wary/install
    volumes: [cache:/root/.cache, records:/root/.local/share/wary]
    deploy: *gpu
    depends_on: [vehicle]

volumes:
  cache:
  records:
