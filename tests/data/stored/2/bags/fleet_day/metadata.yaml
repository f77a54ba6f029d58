rosbag2_bagfile_information:
  version: 5
  storage_identifier: mcap
  duration:
    nanoseconds: 12603340708
  starting_time:
    nanoseconds_since_epoch: 1798375817577329777
  message_count: 9367
  topics_with_message_count:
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
    message_count: 59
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
    message_count: 5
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
    message_count: 2851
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
    message_count: 427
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
    message_count: 2097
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
    message_count: 737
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
    message_count: 132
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
    message_count: 174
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
    message_count: 423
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
    message_count: 1900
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
    message_count: 209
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
    message_count: 69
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
    message_count: 23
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
      name: /lab/itinerary
      type: womper/msg/Itinerary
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
    message_count: 231
  - topic_metadata:
      name: /lab/percept
      type: womper/msg/Percept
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
    message_count: 21
  - topic_metadata:
      name: /lab/belief
      type: womper/msg/Belief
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
    message_count: 6
  compression_format: zstd
  compression_mode: FILE
  relative_file_paths:
  - fleet_day_0.mcap.zstd
  files:
  - path: fleet_day_0.mcap.zstd
    starting_time:
      nanoseconds_since_epoch: 1798375817577329777
    duration:
      nanoseconds: 12603340708
    message_count: 9367
