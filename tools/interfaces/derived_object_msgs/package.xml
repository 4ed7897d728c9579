<?xml version="1.0"?>
<package format="3">
  <name>derived_object_msgs</name>
  <version>0.0.0</version>
  <description>The list of road users that CARLA's bridge sends, for the embedded environment</description>
  <maintainer email="maintainers@wary.invalid">The wary maintainers</maintainer>
  <license>Apache-2.0</license>
  <member_of_group>rosidl_interface_packages</member_of_group>
  <export><build_type>ament_cmake</build_type></export>
</package>
