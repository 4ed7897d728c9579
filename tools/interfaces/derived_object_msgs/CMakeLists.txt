cmake_minimum_required(VERSION 3.20)
project(derived_object_msgs)

include(../interfaces.cmake)
wary_build_interfaces(std_msgs geometry_msgs shape_msgs)
