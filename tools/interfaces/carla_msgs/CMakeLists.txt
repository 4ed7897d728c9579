cmake_minimum_required(VERSION 3.20)
project(carla_msgs)

include(../interfaces.cmake)
wary_build_interfaces(std_msgs geometry_msgs diagnostic_msgs)
