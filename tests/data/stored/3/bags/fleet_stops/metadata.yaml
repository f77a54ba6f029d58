rosbag2_bagfile_information:
  version: 5
  storage_identifier: mcap
  duration:
    nanoseconds: 13706785525
  starting_time:
    nanoseconds_since_epoch: 1798722919952339597
  message_count: 7541
  topics_with_message_count:
  - topic_metadata:
      name: /rosout
      type: rcl_interfaces/msg/Log
      serialization_format: cdr
      offered_qos_profiles: |-
        - history: 1
          depth: 1
          reliability: 1
          durability: 1
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
    message_count: 35
  - topic_metadata:
      name: /lab/floor_state
      type: womper/msg/FloorState
      serialization_format: cdr
      offered_qos_profiles: |-
        - history: 1
          depth: 1
          reliability: 1
          durability: 1
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
    message_count: 88
  - topic_metadata:
      name: /lab/agent_settings
      type: womper/msg/AgentSettings
      serialization_format: cdr
      offered_qos_profiles: |-
        - history: 1
          depth: 1
          reliability: 1
          durability: 1
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
    message_count: 1
  - topic_metadata:
      name: /lab/activity
      type: womper/msg/Activity
      serialization_format: cdr
      offered_qos_profiles: |-
        - history: 1
          depth: 1
          reliability: 1
          durability: 1
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
    message_count: 7
  - topic_metadata:
      name: /lab/status
      type: womper/msg/Status
      serialization_format: cdr
      offered_qos_profiles: |-
        - history: 1
          depth: 1
          reliability: 1
          durability: 1
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
    message_count: 34
  - topic_metadata:
      name: /diagnostics
      type: diagnostic_msgs/msg/DiagnosticArray
      serialization_format: cdr
      offered_qos_profiles: |-
        - history: 1
          depth: 100
          reliability: 1
          durability: 2
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
    message_count: 34
  - topic_metadata:
      name: /lab/robot_state
      type: womper/msg/RobotState
      serialization_format: cdr
      offered_qos_profiles: |-
        - history: 1
          depth: 100
          reliability: 1
          durability: 2
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
    message_count: 228
  - topic_metadata:
      name: /lab/robot_health
      type: womper/msg/RobotHealth
      serialization_format: cdr
      offered_qos_profiles: |-
        - history: 1
          depth: 100
          reliability: 1
          durability: 2
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
    message_count: 81
  - topic_metadata:
      name: /clock
      type: rosgraph_msgs/msg/Clock
      serialization_format: cdr
      offered_qos_profiles: |-
        - history: 1
          depth: 100
          reliability: 1
          durability: 2
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
    message_count: 1415
  - topic_metadata:
      name: /lab/ada/imu
      type: sensor_msgs/msg/Imu
      serialization_format: cdr
      offered_qos_profiles: |-
        - history: 1
          depth: 100
          reliability: 1
          durability: 2
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
    message_count: 1215
  - topic_metadata:
      name: /lab/ada/odom
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: |-
        - history: 1
          depth: 100
          reliability: 1
          durability: 2
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
    message_count: 1215
  - topic_metadata:
      name: /lab/bo/imu
      type: sensor_msgs/msg/Imu
      serialization_format: cdr
      offered_qos_profiles: |-
        - history: 1
          depth: 100
          reliability: 1
          durability: 2
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
    message_count: 390
  - topic_metadata:
      name: /lab/bo/odom
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: |-
        - history: 1
          depth: 100
          reliability: 1
          durability: 2
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
    message_count: 390
  - topic_metadata:
      name: /lab/verdict
      type: womper/msg/Verdict
      serialization_format: cdr
      offered_qos_profiles: |-
        - history: 1
          depth: 1
          reliability: 1
          durability: 1
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
    message_count: 71
  - topic_metadata:
      name: /lab/next_board
      type: womper/msg/Board
      serialization_format: cdr
      offered_qos_profiles: |-
        - history: 1
          depth: 100
          reliability: 1
          durability: 2
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
    message_count: 13
  - topic_metadata:
      name: /lab/setup_command
      type: womper/msg/Command
      serialization_format: cdr
      offered_qos_profiles: |-
        - history: 1
          depth: 100
          reliability: 1
          durability: 2
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
    message_count: 35
  - topic_metadata:
      name: /lab/result
      type: womper/msg/CommandResult
      serialization_format: cdr
      offered_qos_profiles: |-
        - history: 1
          depth: 100
          reliability: 1
          durability: 2
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
        - history: 1
          depth: 100
          reliability: 1
          durability: 2
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
        - history: 1
          depth: 100
          reliability: 1
          durability: 2
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
    message_count: 217
  - topic_metadata:
      name: /tf
      type: tf2_msgs/msg/TFMessage
      serialization_format: cdr
      offered_qos_profiles: |-
        - history: 1
          depth: 100
          reliability: 1
          durability: 2
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
        - history: 1
          depth: 100
          reliability: 1
          durability: 2
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
    message_count: 496
  - topic_metadata:
      name: /lab/ada/cmd_vel
      type: geometry_msgs/msg/Twist
      serialization_format: cdr
      offered_qos_profiles: |-
        - history: 1
          depth: 100
          reliability: 1
          durability: 2
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
        - history: 1
          depth: 100
          reliability: 1
          durability: 2
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
    message_count: 1149
  - topic_metadata:
      name: /lab/bo/cmd_vel
      type: geometry_msgs/msg/Twist
      serialization_format: cdr
      offered_qos_profiles: |-
        - history: 1
          depth: 100
          reliability: 1
          durability: 2
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
        - history: 1
          depth: 100
          reliability: 1
          durability: 2
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
    message_count: 135
  - topic_metadata:
      name: /lab/game_setup
      type: womper/msg/GameSetup
      serialization_format: cdr
      offered_qos_profiles: |-
        - history: 1
          depth: 1
          reliability: 1
          durability: 1
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
    message_count: 54
  - topic_metadata:
      name: /lab/board
      type: womper/msg/Board
      serialization_format: cdr
      offered_qos_profiles: |-
        - history: 1
          depth: 100
          reliability: 1
          durability: 2
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
    message_count: 19
  - topic_metadata:
      name: /lab/plan
      type: womper/msg/Plan
      serialization_format: cdr
      offered_qos_profiles: |-
        - history: 1
          depth: 1
          reliability: 1
          durability: 1
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
    message_count: 1
  - topic_metadata:
      name: /lab/command
      type: womper/msg/Command
      serialization_format: cdr
      offered_qos_profiles: |-
        - history: 1
          depth: 100
          reliability: 1
          durability: 2
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
    message_count: 193
  - topic_metadata:
      name: /lab/stop
      type: womper/msg/Stop
      serialization_format: cdr
      offered_qos_profiles: |-
        - history: 1
          depth: 1
          reliability: 1
          durability: 1
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
        - history: 1
          depth: 1
          reliability: 1
          durability: 1
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
        - history: 1
          depth: 1
          reliability: 1
          durability: 1
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
        - history: 1
          depth: 1
          reliability: 1
          durability: 1
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
    message_count: 20
  - topic_metadata:
      name: /lab/emergency_stop
      type: std_msgs/msg/Bool
      serialization_format: cdr
      offered_qos_profiles: |-
        - history: 1
          depth: 1
          reliability: 1
          durability: 1
          deadline:
            sec: 9223372036
            nsec: 854775807
          lifespan:
            sec: 9223372036
            nsec: 854775807
          liveliness: 1
          liveliness_lease_duration:
            sec: 9223372036
            nsec: 854775807
          avoid_ros_namespace_conventions: false
    message_count: 5
  compression_format: zstd
  compression_mode: FILE
  relative_file_paths:
  - fleet_stops_0.mcap.zstd
  files:
  - path: fleet_stops_0.mcap.zstd
    starting_time:
      nanoseconds_since_epoch: 1798722919952339597
    duration:
      nanoseconds: 13706785525
    message_count: 7541
