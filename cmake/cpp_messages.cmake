# Include it before rosidl_generate_interfaces. C++ is half of the work of building the messages.
option(WOMPER_CPP_MESSAGES "Generate the messages for C++ programs too" ON)
if(NOT WOMPER_CPP_MESSAGES)
  list(FILTER AMENT_EXTENSIONS_rosidl_generate_idl_interfaces EXCLUDE REGEX "^[a-z_]+_cpp:")
endif()
