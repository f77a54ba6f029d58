//! The topics that cross between Gazebo and ROS, for our own bridge and for `ros_gz_bridge`.

use super::Scene;

/// A model's name sent to this topic removes the model from the scene.
pub const REMOVE_TOPIC: &str = "/remove";
/// The overhead camera's pictures.
pub const IMAGE_TOPIC: &str = "/overhead/image";
/// Pauses and resumes the world.
pub const CONTROL_SERVICE: &str = "/world/womper/control";

/// One robot's topics, by their names in Gazebo.
pub struct GazeboTopics {
    pub cmd_vel: String,
    pub odometry: String,
    pub imu: String,
    pub true_pose: String,
}

impl GazeboTopics {
    pub fn of(robot: &str) -> Self {
        let topic = |name| format!("/model/{robot}/{name}");
        Self {
            cmd_vel: topic("cmd_vel"),
            odometry: topic("odometry"),
            imu: topic("imu"),
            true_pose: topic("pose"),
        }
    }
}

/// The `config_file` of `ros_gz_bridge` for this scene.
pub fn bridge_config(scene: &Scene) -> String {
    const TO_ROS: &str = "GZ_TO_ROS";
    const TO_GAZEBO: &str = "ROS_TO_GZ";
    let route = |ros: &str, gz: &str, ros_type: &str, gz_type: &str, direction: &str| {
        serde_json::json!({
            "ros_topic_name": ros,
            "gz_topic_name": gz,
            "ros_type_name": ros_type,
            "gz_type_name": gz_type,
            "direction": direction,
        })
    };
    let mut routes = vec![
        route("/clock", "/clock", "rosgraph_msgs/msg/Clock", "gz.msgs.Clock", TO_ROS),
        route("remove", REMOVE_TOPIC, "std_msgs/msg/String", "gz.msgs.StringMsg", TO_GAZEBO),
        route("image", IMAGE_TOPIC, "sensor_msgs/msg/Image", "gz.msgs.Image", TO_ROS),
    ];
    for robot in scene.robots() {
        let GazeboTopics { cmd_vel, odometry, imu, true_pose } = GazeboTopics::of(&robot.name);
        for (topic, gz, ros_type, gz_type, direction) in [
            ("cmd_vel", cmd_vel, "geometry_msgs/msg/Twist", "gz.msgs.Twist", TO_GAZEBO),
            ("odom", odometry, "nav_msgs/msg/Odometry", "gz.msgs.Odometry", TO_ROS),
            ("imu", imu, "sensor_msgs/msg/Imu", "gz.msgs.IMU", TO_ROS),
            ("true_pose", true_pose, "geometry_msgs/msg/PoseStamped", "gz.msgs.Pose", TO_ROS),
        ] {
            let ros = format!("{}/{topic}", robot.name);
            routes.push(route(&ros, &gz, ros_type, gz_type, direction));
        }
    }
    serde_saphyr::to_string(&routes).expect("a list of strings is always YAML")
}
