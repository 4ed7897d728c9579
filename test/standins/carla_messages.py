"""Stand-ins for the bridge's message packages: the fields that wary uses, built by colcon, once."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

from wary.support.files import digest
from wary.support.resources import cache_folder

PACKAGES = {
    "carla_msgs": {
        "msg/CarlaEgoVehicleControl": (
            "std_msgs/Header header; float32 throttle; float32 steer; float32 brake; bool "
            "hand_brake; bool reverse; int32 gear; bool manual_gear_shift"
        ),
        "msg/CarlaEgoVehicleInfoWheel": ("float32 max_steer_angle"),
        "msg/CarlaEgoVehicleInfo": (
            "uint32 id; string rolename; CarlaEgoVehicleInfoWheel[] wheels"
        ),
        "msg/CarlaWorldInfo": ("string map_name; string opendrive"),
        "msg/CarlaCollisionEvent": ("std_msgs/Header header; uint32 other_actor_id"),
        "msg/CarlaBoundingBox": ("geometry_msgs/Vector3 center; geometry_msgs/Vector3 size"),
        "msg/CarlaTrafficLightInfo": (
            "uint32 id; geometry_msgs/Pose transform; CarlaBoundingBox trigger_volume"
        ),
        "msg/CarlaTrafficLightInfoList": ("CarlaTrafficLightInfo[] traffic_lights"),
        "msg/CarlaTrafficLightStatus": ("uint32 id; uint8 state"),
        "msg/CarlaTrafficLightStatusList": ("CarlaTrafficLightStatus[] traffic_lights"),
        "msg/CarlaWeatherParameters": (
            "float32 cloudiness; float32 precipitation; float32 precipitation_deposits; "
            "float32 wind_intensity; float32 fog_density; float32 fog_distance; float32 "
            "wetness; float32 sun_azimuth_angle; float32 sun_altitude_angle"
        ),
        "srv/SpawnObject": (
            "string type; string id; geometry_msgs/Pose transform; uint32 attach_to; bool "
            "random_pose; ---; int32 id; string error_string"
        ),
        "srv/DestroyObject": ("int32 id; ---; bool success"),
    },
    "derived_object_msgs": {
        "msg/Object": ("uint32 id; geometry_msgs/Pose pose; uint8 classification"),
        "msg/ObjectArray": ("std_msgs/Header header; Object[] objects"),
    },
}
CMAKE = """cmake_minimum_required(VERSION 3.20)
project({name})
foreach(package ament_cmake rosidl_default_generators std_msgs geometry_msgs)
  find_package(${{package}} REQUIRED)
endforeach()
rosidl_generate_interfaces({name} {files} DEPENDENCIES std_msgs geometry_msgs)
ament_package()
"""
PACKAGE = """<package format="3"><name>{name}</name><version>0.0.0</version>
<description>A stand-in</description><maintainer email="nobody@wary.invalid">nobody</maintainer>
<license>Apache-2.0</license><member_of_group>rosidl_interface_packages</member_of_group>
<export><build_type>ament_cmake</build_type></export></package>
"""
ROOT = Path(__file__).resolve().parents[2]


def _build(folder):
    for name, interfaces in PACKAGES.items():
        files = {
            f"{path}.{path[:3]}": text.replace("; ", "\n") for path, text in interfaces.items()
        }
        files["CMakeLists.txt"] = CMAKE.format(name=name, files=" ".join(files))
        files["package.xml"] = PACKAGE.format(name=name)
        for path, text in files.items():
            (file := folder / "src" / name / path).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
    pixi = [
        ROOT / ".pixi-bootstrap/bin/pixi",
        "run",
        "--as-is",
        "--manifest-path",
        ROOT / "pixi.toml",
    ]
    colcon = ["colcon", "build", "--merge-install", "--cmake-args", "-DCMAKE_BUILD_TYPE=None"]
    include = f"-DCMAKE_PROJECT_INCLUDE={ROOT / 'tools/ros_wheels.cmake'}"
    built = subprocess.run([*pixi, *colcon, include], cwd=folder, capture_output=True, text=True)
    assert built.returncode == 0, built.stdout + built.stderr


def environment():
    """For a process that is to import them."""
    folder = cache_folder("standin_msgs", digest([PACKAGES, sys.prefix]))
    if not (folder / "built").exists():
        _build(folder)
        (folder / "built").touch()
    site = f"install/lib/python{sysconfig.get_python_version()}/site-packages"
    added = {"PYTHONPATH": site, "LD_LIBRARY_PATH": "install/lib", "AMENT_PREFIX_PATH": "install"}
    return os.environ | {
        name: f"{folder / path}:{os.environ[name]}" for name, path in added.items()
    }
