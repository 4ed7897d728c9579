# Builds all of a package's interfaces. The arguments are the packages that their fields come from.
macro(wary_build_interfaces)
  foreach(package ament_cmake rosidl_default_generators ${ARGN})
    find_package(${package} REQUIRED)
  endforeach()
  file(GLOB interfaces RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" msg/* srv/* action/*)
  rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES ${ARGN})
  ament_package()
endmacro()
