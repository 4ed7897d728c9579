cmake_minimum_required(VERSION 3.20)
project(wary_ros)

option(WARY_INSTALL_LIBRARY "Install the library; ./run uses it from the checkout instead" ON)

find_package(ament_cmake REQUIRED)

foreach(package rosidl_default_generators action_msgs builtin_interfaces sensor_msgs std_msgs)
  find_package(${package} REQUIRED)
endforeach()
set(folder "${CMAKE_CURRENT_SOURCE_DIR}/src/wary_ros")
file(GLOB interfaces CONFIGURE_DEPENDS RELATIVE "${folder}"
  "${folder}/msg/*.msg" "${folder}/srv/*.srv" "${folder}/action/*.action")
list(TRANSFORM interfaces PREPEND "${folder}:")
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces}
  DEPENDENCIES action_msgs builtin_interfaces sensor_msgs std_msgs)
ament_export_dependencies(rosidl_default_runtime)

if(WARY_INSTALL_LIBRARY)
  find_package(ament_cmake_python REQUIRED)
  ament_python_install_package(wary PACKAGE_DIR src/wary)
  install(DIRECTORY calibration config models DESTINATION "${PYTHON_INSTALL_DIR}/wary/_shipped")
  install(DIRECTORY launch DESTINATION share/${PROJECT_NAME} PATTERN __pycache__ EXCLUDE)
  install(DIRECTORY config DESTINATION share/${PROJECT_NAME})
  # On the path after `source setup.bash`, and where `ros2 run wary_ros wary` looks.
  install(PROGRAMS tools/wary DESTINATION bin)
  install(PROGRAMS tools/wary DESTINATION lib/${PROJECT_NAME})
endif()

ament_package()
