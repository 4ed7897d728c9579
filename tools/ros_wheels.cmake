# Passed as CMAKE_PROJECT_INCLUDE when the interfaces are built against ROS from PyPI wheels.
# CMake rejects two kinds of exported include folder there, so both are kept to the build:
#   - ones that exist only on the machine that built the wheels;
#   - Python's and NumPy's, which lie under .pixi/ and so inside the source tree.
function(wary_mend_include_folders)
  get_property(imported DIRECTORY PROPERTY IMPORTED_TARGETS)
  get_property(built DIRECTORY PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS imported built)
    if(NOT target MATCHES "rosidl_generator_py$")
      continue()
    endif()
    get_property(folders TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
    set(mended "")
    foreach(folder IN LISTS folders)
      if(NOT IS_ABSOLUTE "${folder}")
        list(APPEND mended "${folder}")
      elseif(EXISTS "${folder}")
        list(APPEND mended "$<BUILD_INTERFACE:${folder}>")
      endif()
    endforeach()
    set_property(TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES "${mended}")
  endforeach()
endfunction()

cmake_language(DEFER CALL wary_mend_include_folders)
