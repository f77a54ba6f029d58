//! Reads a robot's SDF file, and makes a copy of its model for each robot of a scene.

use std::ops::Range;

use anyhow::{Context, bail, ensure};
use nalgebra::{Isometry3, Quaternion, Translation3, UnitQuaternion};
use roxmltree::{Document, Node};

use super::bridge::GazeboTopics;
use super::shape::Rgb;
use crate::geometry::PoseInMetres;

/// Gazebo takes these XML prefixes undeclared, and many models leave the declarations out.
const PREFIXES: [&str; 3] = ["gz", "ignition", "experimental"];
/// The scene adds these systems itself, and each must run only once.
const SCENE_SYSTEMS: [&str; 3] = ["::Imu", "::Sensors", "::PosePublisher"];
/// How far the middle of the axle may be from the model's origin, in metres.
const AXLE_TOLERANCE: f64 = 0.005;
/// No real model has a longer chain of relative poses, so a longer chain is a cycle.
const MAX_POSE_CHAIN: usize = 64;
const MODEL_FRAME: &str = "__model__";

/// What differs between the copies of a model.
#[derive(Clone, Copy)]
enum Placeholder {
    Removed,
    NameAndPose,
    Material,
    Visuals,
    DriveTopics,
    ImuTopic,
    PosePublisher,
}

/// A model with a DiffDrive, and the places in its text where a copy differs.
pub(super) struct ModelFile {
    text: String,
    model: Range<usize>,
    /// The ranges of `text` to replace, in order.
    placeholders: Vec<(Range<usize>, Placeholder)>,
    /// How high the model's origin is when its wheels are on the floor, in metres.
    pub rest_height: f64,
    pub has_imu: bool,
}

impl ModelFile {
    pub fn parse(text: &str) -> anyhow::Result<Self> {
        let missing = PREFIXES.iter().filter(|prefix| !text.contains(&format!("xmlns:{prefix}")));
        let declarations: String = missing.map(|name| format!(" xmlns:{name}='{name}'")).collect();
        let text = text.replacen("<sdf ", &format!("<sdf{declarations} "), 1);
        let document = Document::parse(&text).context("it is not XML")?;
        let root = document.root_element();
        let model = child(root, "model").filter(|_| root.has_tag_name("sdf"));
        let model = model.context("it has no <model> directly inside <sdf>")?;
        let Some(drive) = plugins(model, &["::DiffDrive"]).next() else {
            bail!("its model has no plugin gz::sim::systems::DiffDrive, which womper drives it by");
        };
        let rest_height = rest_height(model, drive)?;
        let link = children(model, "link").find(Node::has_children);
        let link = link.context("its model has no <link> to carry a tag")?;

        let mut placeholders = vec![
            (model.range().start..inside(model).start, Placeholder::NameAndPose),
            (at_end_of(link), Placeholder::Visuals),
            (at_end_of(drive), Placeholder::DriveTopics),
            (at_end_of(model), Placeholder::PosePublisher),
        ];
        let mut replaced: Vec<Node> = children(model, "pose").collect();
        replaced.extend(plugins(model, &SCENE_SYSTEMS));
        replaced.extend(children(drive, "topic").chain(children(drive, "odom_topic")));
        let links = || children(model, "link");
        let mut sensors = links().flat_map(|link| children(link, "sensor"));
        let imu = sensors.find(|it| it.attribute("type") == Some("imu") && it.has_children());
        if let Some(imu) = imu {
            replaced.extend(children(imu, "topic"));
            placeholders.push((at_end_of(imu), Placeholder::ImuTopic));
        }
        placeholders.extend(replaced.iter().map(|node| (node.range(), Placeholder::Removed)));
        let visuals = links().flat_map(|link| children(link, "visual"));
        let unpainted = visuals.filter_map(|v| child(v, "material")).filter(|m| !m.has_children());
        placeholders.extend(unpainted.map(|material| (material.range(), Placeholder::Material)));
        placeholders.sort_by_key(|(range, _)| (range.start, range.end));
        let has_imu = imu.is_some();
        Ok(Self { text: text.clone(), model: model.range(), placeholders, rest_height, has_imu })
    }

    /// The model for one robot. `colour` fills each empty `<material/>`, and `visuals` join a link.
    pub fn copy(&self, name: &str, pose: PoseInMetres, colour: Rgb, visuals: &str) -> String {
        let PoseInMetres { x, y, yaw } = pose;
        let GazeboTopics { cmd_vel, odometry, imu, .. } = GazeboTopics::of(name);
        let (mut copy, mut from) = (String::from("  "), self.model.start);
        for (range, placeholder) in &self.placeholders {
            copy += &self.text[from..range.start];
            copy += &match placeholder {
                Placeholder::Removed => String::new(),
                Placeholder::NameAndPose => {
                    let z = self.rest_height;
                    format!("<model name=\"{name}\">\n    <pose>{x} {y} {z:.4} 0 0 {yaw}</pose>")
                }
                Placeholder::Material => colour.material(),
                Placeholder::Visuals => visuals.into(),
                Placeholder::DriveTopics => {
                    format!("<topic>{cmd_vel}</topic><odom_topic>{odometry}</odom_topic>")
                }
                Placeholder::ImuTopic => format!("<topic>{imu}</topic>"),
                Placeholder::PosePublisher => include_str!("templates/pose_publisher.sdf").into(),
            };
            from = range.end;
        }
        copy + &self.text[from..self.model.end] + "\n"
    }
}

/// The height of the model's origin with its wheels on the floor. Refuses a model whose origin is
/// not over the middle of its axle, since its true pose would not be the point that is driven.
fn rest_height(model: Node, drive: Node) -> anyhow::Result<f64> {
    let setting =
        |name| text_of(drive, name).with_context(|| format!("its DiffDrive has no <{name}>"));
    let radius = setting("wheel_radius")?.parse::<f64>().ok().filter(|r| (0.001..=2.0).contains(r));
    let radius = radius.context("its <wheel_radius> is not a length from 0.001 to 2 m")?;
    let mut joints = Vec::new();
    for side in ["left_joint", "right_joint"] {
        setting(side)?;
        for name in children(drive, side).filter_map(|joint| joint.text()) {
            joints.push(pose_in_model(model, name.trim(), 0)?.translation.vector);
        }
    }
    let middle = joints.iter().sum::<nalgebra::Vector3<f64>>() / joints.len() as f64;
    ensure!(
        middle.x.hypot(middle.y) <= AXLE_TOLERANCE,
        "the middle of its axle is at x {:.3} and y {:.3}, but must be over the model's origin",
        middle.x,
        middle.y
    );
    Ok(radius - middle.z)
}

/// The pose of a link, a joint or a frame, by SDF's rules for what a pose is relative to.
fn pose_in_model(model: Node, name: &str, depth: usize) -> anyhow::Result<Isometry3<f64>> {
    if name == MODEL_FRAME {
        return Ok(Isometry3::identity());
    }
    ensure!(depth < MAX_POSE_CHAIN, "the pose of {name} is relative to itself");
    let is_frame = |node: &Node| ["link", "joint", "frame"].contains(&node.tag_name().name());
    let frame = model.children().filter(is_frame).find(|node| node.attribute("name") == Some(name));
    let frame = frame.with_context(|| format!("its model has no link, joint or frame {name}"))?;
    let pose = child(frame, "pose");
    let base = (pose.and_then(|pose| pose.attribute("relative_to")).filter(|to| !to.is_empty()))
        .or_else(|| text_of(frame, "child"))
        .or_else(|| frame.attribute("attached_to"));
    let own = pose.map_or(Some(Isometry3::identity()), read_pose);
    let own = own.with_context(|| format!("the <pose> of {name} is not six or seven numbers"))?;
    Ok(pose_in_model(model, base.unwrap_or(MODEL_FRAME), depth + 1)? * own)
}

fn read_pose(pose: Node) -> Option<Isometry3<f64>> {
    let words = pose.text().unwrap_or_default().split_whitespace();
    let numbers = words.map(|word| word.parse().ok().filter(|number: &f64| number.is_finite()));
    let numbers: Vec<f64> = numbers.collect::<Option<_>>()?;
    let unit = if pose.attribute("degrees") == Some("true") { 1_f64.to_radians() } else { 1.0 };
    let rotation = match numbers[..] {
        [] => return Some(Isometry3::identity()),
        [_, _, _, r, p, y] => UnitQuaternion::from_euler_angles(r * unit, p * unit, y * unit),
        [_, _, _, x, y, z, w] => UnitQuaternion::try_new(Quaternion::new(w, x, y, z), 1e-9)?,
        _ => return None,
    };
    Some(Isometry3::from_parts(Translation3::new(numbers[0], numbers[1], numbers[2]), rotation))
}

fn children<'a, 'i>(node: Node<'a, 'i>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}

fn child<'a, 'i>(node: Node<'a, 'i>, tag: &'static str) -> Option<Node<'a, 'i>> {
    children(node, tag).next()
}

fn text_of<'a>(node: Node<'a, '_>, tag: &'static str) -> Option<&'a str> {
    child(node, tag)?.text().map(str::trim)
}

fn plugins<'a, 'i>(
    model: Node<'a, 'i>,
    endings: &'static [&'static str],
) -> impl Iterator<Item = Node<'a, 'i>> {
    children(model, "plugin").filter(|plugin| {
        endings.iter().any(|ending| plugin.attribute("name").is_some_and(|n| n.ends_with(ending)))
    })
}

/// The text between the tags of an element that has children.
fn inside(element: Node) -> Range<usize> {
    let Range { start, end } = element.range();
    let text = &element.document().input_text()[start..end];
    let first = element.first_child().map_or(end, |child| child.range().start);
    first..start + text.rfind("</").unwrap_or(text.len())
}

fn at_end_of(element: Node) -> Range<usize> {
    let end = inside(element).end;
    end..end
}
