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
  bridge:
    <<: *ros
    image: &bridge rwthika/carla-ros-bridge:0.9.16
    command: ros2 launch carla_ros_bridge carla_ros_bridge.launch.py town:=${TOWN:-Town01} timeout:=60
    depends_on: [carla]
    restart: on-failure
  vehicle:
    <<: *ros
    image: *bridge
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
