cmake_minimum_required(VERSION 3.16)
project(womper)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(std_msgs REQUIRED)
find_package(geometry_msgs REQUIRED)

option(WOMPER_NODES "Build the nodes, which needs Rust. OFF builds only the messages." ON)
if(WOMPER_NODES)
  include(cmake/find_cargo.cmake)
endif()

file(GLOB interfaces CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
  msg/*.msg srv/*.srv action/*.action)
include(cmake/cpp_messages.cmake)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES geometry_msgs std_msgs)
ament_export_dependencies(rosidl_default_runtime)

# CMake refuses to export a path inside the source folder, and NumPy's headers may be in .deps.
set(python_messages ${PROJECT_NAME}__rosidl_generator_py)
if(TARGET ${python_messages})
  get_property(includes TARGET ${python_messages} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
  list(TRANSFORM includes REPLACE "^(/.+)$" "$<BUILD_INTERFACE:\\1>")
  set_property(TARGET ${python_messages} PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${includes})
endif()

if(NOT WOMPER_NODES)
  ament_package()
  return()
endif()

install(DIRECTORY config launch worlds DESTINATION share/${PROJECT_NAME}
  PATTERN womper_launch EXCLUDE PATTERN __pycache__ EXCLUDE PATTERN .mypy_cache EXCLUDE)
ament_python_install_package(womper_launch PACKAGE_DIR launch/womper_launch)

if(BUILD_TESTING)
  add_test(NAME cargo_test WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    COMMAND "${CARGO}" test --locked --target-dir "${PROJECT_BINARY_DIR}/cargo")
  set_tests_properties(cargo_test PROPERTIES TIMEOUT 3600)
endif()
ament_package()

# The ROS 2 wheels have no tf2_msgs, so there it is generated and installed beside our messages.
find_package(tf2_msgs QUIET)
if(NOT tf2_msgs_FOUND)
  include(ExternalProject)
  ExternalProject_Add(tf2_msgs
    SOURCE_DIR "${PROJECT_SOURCE_DIR}/cmake/tf2_msgs"
    BINARY_DIR "${PROJECT_BINARY_DIR}/tf2_msgs"
    CMAKE_ARGS -DBUILD_TESTING=OFF "-DCMAKE_INSTALL_PREFIX=${CMAKE_INSTALL_PREFIX}"
      -DWOMPER_CPP_MESSAGES=${WOMPER_CPP_MESSAGES}
    INSTALL_COMMAND "")
  install(CODE "
    execute_process(COMMAND \"${CMAKE_COMMAND}\" --install \"${PROJECT_BINARY_DIR}/tf2_msgs\"
      RESULT_VARIABLE failed)
    if(failed)
      message(FATAL_ERROR \"could not install tf2_msgs\")
    endif()")
endif()

# r2r generates bindings for these packages only. It does not follow dependencies by itself.
set(idl_packages
  womper diagnostic_msgs geometry_msgs nav_msgs rosgraph_msgs sensor_msgs service_msgs std_msgs
  std_srvs tf2_msgs visualization_msgs)

# r2r caches its bindings by the environment alone. A name that changes with our interface files
# makes an edited file a new environment.
set(interfaces_hash "")
foreach(interface IN LISTS interfaces)
  file(SHA1 "${PROJECT_SOURCE_DIR}/${interface}" file_hash)
  string(SHA1 interfaces_hash "${interfaces_hash}${interface}${file_hash}")
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${interfaces})
list(APPEND idl_packages "hash_${interfaces_hash}")
file(WRITE "${PROJECT_BINARY_DIR}/idl_package_filter" "${idl_packages}")

# r2r reads the installed messages, so cargo runs as the last step of the installation.
set(cargo_features ros)
option(WOMPER_GAZEBO "Build gazebo_bridge_node, which needs Gazebo's libraries" OFF)
if(WOMPER_GAZEBO)
  list(APPEND cargo_features gazebo)
endif()
list(JOIN cargo_features "," cargo_features)
set(WOMPER_PROFILE release CACHE STRING "Cargo's profile: release, or quick for a shorter build")
if(NOT WOMPER_PROFILE MATCHES "^(release|quick)$")
  message(FATAL_ERROR "WOMPER_PROFILE is ${WOMPER_PROFILE}, but must be release or quick")
endif()
configure_file(cmake/install_nodes.cmake.in install_nodes.cmake @ONLY)
install(SCRIPT "${PROJECT_BINARY_DIR}/install_nodes.cmake")
