cmake_minimum_required(VERSION 3.16)
project(nav2_msgs)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(geometry_msgs REQUIRED)

include(../../../cmake/cpp_messages.cmake)
rosidl_generate_interfaces(${PROJECT_NAME} action/DriveOnHeading.action action/Spin.action
  DEPENDENCIES geometry_msgs)
ament_package()
