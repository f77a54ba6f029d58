//! `womper sdf`. Real Gazebo reads its output in tests/graph/test_gazebo.py.

mod common;

use common::{Run, womper};

fn sdf(arguments: &[&str]) -> Run {
    womper([&["sdf"], arguments].concat(), "")
}

fn text(arguments: &[&str]) -> String {
    let output = sdf(arguments);
    assert_eq!(output.code, Some(0), "{}", output.err);
    output.out
}

/// The x and y of a model.
fn position(sdf: &str, model: &str) -> [f64; 2] {
    let (_, body) = sdf.split_once(&format!("<model name=\"{model}\">")).expect(model);
    let mut numbers = body.split_once("<pose>").unwrap().1.split(' ').map(str::parse);
    [(); 2].map(|()| numbers.next().unwrap().unwrap())
}

#[test]
fn everything_in_a_world_stands_on_its_tile() {
    let sdf = text(&["...P/WG../..../..P.", "--tile-size", "0.25"]);
    let models = ["robot", "wumpus", "gold", "pit_2_0", "pit_3_3"].map(|name| position(&sdf, name));
    assert_eq!(models, [[0.0, 0.0], [0.0, 0.5], [0.25, 0.5], [0.5, 0.0], [0.75, 0.75]]);
}

#[test]
fn a_board_has_a_robot_for_each_letter() {
    let sdf = text(&[".GR./..../G.../...B"]);
    let robots = ["green_1", "red", "green_2", "blue_1"].map(|name| position(&sdf, name));
    assert_eq!(robots, [[0.5, 1.5], [1.0, 1.5], [0.0, 0.5], [1.5, 0.0]]);
    assert_eq!(sdf.matches("systems::DiffDrive").count(), 4);
}

#[test]
fn tiles_too_small_for_the_lanes_are_refused() {
    let output = sdf(&[".GR./..../..../....", "--tile-size", "0.3"]);
    assert_eq!((output.code, output.out.len()), (Some(2), 0));
    assert!(output.err.contains("at least 0.36 m"));
}

#[test]
fn the_shipped_bridge_file_is_what_the_command_writes() {
    let shipped = include_str!("../config/ros_gz_bridge.yaml");
    let routes: String =
        shipped.split_inclusive('\n').filter(|line| !line.starts_with('#')).collect();
    assert_eq!(routes, text(&["--seed", "1", "--bridge"]));
}

/// A user's model as a URDF converter writes it: poses in a chain, and a prefix undeclared.
const CART: &str = r#"<sdf version="1.9"><model name="cart">
  <pose>9 9 9 0 0 0</pose>
  <link name="body" gz:note="x"><sensor name="s" type="imu"><topic>imu</topic></sensor></link>
  <frame name="axle" attached_to="body"><pose degrees="true">0 0 0.02 0 0 90</pose></frame>
  <link name="l"><pose relative_to="to_l"/></link>
  <link name="r"><pose>0 -0.1 0.02 0 0 0</pose></link>
  <joint name="to_l"><pose relative_to="axle">0.1 0 0 0 0 0</pose><child>l</child></joint>
  <joint name="to_r"><child>r</child></joint>
  <plugin name="gz::sim::systems::Imu" filename="gz-sim-imu-system"/>
  <plugin name="gz::sim::systems::DiffDrive"><topic>cmd_vel</topic><wheel_radius>0.05</wheel_radius>
    <left_joint>to_l</left_joint><right_joint>to_r</right_joint></plugin>
</model></sdf>"#;

fn with_model(model: &str) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, model).unwrap();
    sdf(&[".GR./..../..../....", "--robot-model", file.path().to_str().unwrap()])
}

#[test]
fn each_copy_of_a_users_model_has_its_own_name_place_and_topics() {
    let sdf = with_model(CART).out;
    assert!(sdf.contains("<model name=\"red\">\n    <pose>1 1.5 0.0300 0 0 1.57"), "{sdf}");
    for topic in ["red/cmd_vel", "red/imu", "green_1/cmd_vel", "green_1/odometry"] {
        assert_eq!(sdf.matches(&format!(">/model/{topic}<")).count(), 1, "{topic}");
    }
    for replaced in ["9 9 9", ">cmd_vel<", ">imu<", "\"cart\""] {
        assert!(!sdf.contains(replaced), "{replaced}");
    }
    assert_eq!(sdf.matches("systems::Imu").count(), 1);
}

#[test]
fn a_model_that_cannot_be_driven_is_refused_with_the_cause() {
    let nested = format!("<sdf version='1.9'>{}", "<a>".repeat(200_000));
    let cases = [
        (CART[..200].into(), "not XML"),
        (nested, "not XML"),
        ("<robot name='urdf'/>".into(), "no <model>"),
        (CART.replace("DiffDrive", "Mecanum"), "no plugin gz::sim::systems::DiffDrive"),
        (CART.replace(">0.05<", ">nan<"), "<wheel_radius>"),
        (CART.replace(">to_r<", "><"), "<right_joint>"),
        (CART.replace(">to_r<", ">typo<"), "no link, joint or frame typo"),
        (CART.replace("0 -0.1 0.02", "0.2 -0.1 0.02"), "axle is at x 0.100"),
        (CART.replace("0 -0.1 0.02", "0 -0.1"), "<pose> of r"),
        (CART.replace("to=\"axle\"", "to=\"l\""), "relative to itself"),
    ];
    for (model, cause) in cases {
        let output = with_model(&model);
        let said = &output.err;
        assert!(said.contains(cause), "{cause}: {said}");
        assert_eq!((output.code, output.out.len()), (Some(2), 0));
    }
}

#[test]
fn a_turtlebot_needs_larger_tiles_than_the_ideal_robot() {
    let output = sdf(&[".GR./..../..../....", "--tile-size=0.4", "--robot-model=turtlebot3"]);
    assert!(output.err.contains("at least 0.46 m"));
}

#[test]
fn a_ninth_blue_robot_is_refused_only_where_it_needs_a_tag() {
    let (board, folder) = ("BBBB/BBBB/B.R./....", tempfile::tempdir().unwrap());
    assert!(text(&[board]).contains("blue_9"));
    let output = sdf(&[board, "--tags", folder.path().to_str().unwrap()]);
    assert!(output.err.contains("no tag for blue_9"));
}

#[test]
fn tags_lie_around_the_board_on_the_robot_and_on_each_thing() {
    let folder = tempfile::tempdir().unwrap();
    let sdf = text(&["...P/WG../..../..P.", "--tags", folder.path().to_str().unwrap()]);
    let corners = [0, 1, 2, 3].map(|tag| position(&sdf, &format!("floor_tag_{tag}")));
    assert_eq!(corners, [[-0.5, -0.5], [2.0, -0.5], [2.0, 2.0], [-0.5, 2.0]]);
    for (model, tag) in [("robot", 10), ("wumpus", 40), ("gold", 41), ("pit_2_0", 50)] {
        let (_, rest) = sdf.split_once(&format!("<model name=\"{model}\">")).unwrap();
        let picture = folder.path().join(format!("tag_{tag}.png"));
        assert!(rest.split_once("</model>").unwrap().0.contains(picture.to_str().unwrap()));
        assert!(picture.is_file());
    }
}
