//! The agent's game for RViz and Foxglove: latched markers, and the planned route as a path.

use std::time::{Duration, Instant};

use anyhow::ensure;
use r2r::geometry_msgs::msg::{Point, Pose, PoseStamped, Quaternion, Vector3};
use r2r::nav_msgs::msg::Path;
use r2r::std_msgs::msg::{ColorRGBA, Header};
use r2r::visualization_msgs::msg::{Marker, MarkerArray};
use womper_core::games::grid::{PoseInTiles, Tile};
use womper_core::protocol::{Message, printable};
use womper_floor::view::shapes::{self, Form, Shape, on};
use womper_floor::view::{Frame, LiveSpectator, LiveStatus};

use super::runtime::{LATCHED, Node, Outlet};

/// No eye follows more, and a game with no robot has thousands of steps a second.
const PERIOD: Duration = Duration::from_millis(100);

pub(super) struct Markers {
    spectator: LiveSpectator,
    live_status: LiveStatus,
    /// The latest step, with its robots where their commands put them.
    frame: Option<Frame>,
    /// What was last published, with its notice.
    drawn: Option<(Frame, Option<String>)>,
    /// It has no time, which a viewer takes as "now": a latched message must not grow stale.
    header: Header,
    tile_size: f64,
    markers: Outlet<MarkerArray>,
    path: Outlet<Path>,
    started: Instant,
    due: Duration,
}

impl Markers {
    pub fn new(node: &mut Node, frame_id: &str, tile_size: f64) -> anyhow::Result<Self> {
        ensure!(tile_size > 0.0, "bad parameter tile_size: {tile_size} is not above 0");
        Ok(Self {
            spectator: LiveSpectator::new(None),
            live_status: LiveStatus::default(),
            frame: None,
            drawn: None,
            header: Header { frame_id: printable(frame_id), ..Header::default() },
            tile_size,
            markers: node.advertise("markers", LATCHED)?,
            path: node.advertise("path", LATCHED)?,
            started: Instant::now(),
            due: Duration::ZERO,
        })
    }

    /// Only keeps the message, so it may be called where time is short.
    pub fn hear(&mut self, message: Message) {
        self.live_status.handle_message(self.started.elapsed(), &message);
        self.spectator.hear(message);
    }

    /// A status that comes in may be another agent's.
    pub fn hear_input(&mut self, message: Message) {
        if !matches!(message, Message::Status(_)) {
            self.hear(message);
        }
    }

    /// Publishes the latest state, if it is new and the last went out long enough ago.
    pub fn update(&mut self, node: &mut Node) {
        let now = self.started.elapsed();
        if now < self.due {
            return;
        }
        if let Some(frame) = self.spectator.latest() {
            node.publish(&self.path, &self.route(&frame));
            self.frame = Some(frame);
        }
        let Some(frame) = &self.frame else { return };
        self.live_status.note_silence(now);
        let picture = (self.live_status.measured(frame), self.live_status.notice());
        if self.drawn.as_ref() != Some(&picture) {
            node.publish(&self.markers, &self.marker_array(&picture.0, picture.1.as_deref()));
            self.drawn = Some(picture);
        }
        self.due = self.started.elapsed() + PERIOD;
    }

    /// Each array stands alone: it starts by clearing what the one before drew.
    fn marker_array(&self, frame: &Frame, notice: Option<&str>) -> MarkerArray {
        let header = self.header.clone();
        let clear = Marker { header, action: Marker::DELETEALL as i32, ..Marker::default() };
        let drawn =
            (1..).zip(shapes::shapes(frame, notice)).map(|(id, shape)| self.marker(id, shape));
        MarkerArray { markers: std::iter::once(clear).chain(drawn).collect() }
    }

    fn marker(&self, id: i32, shape: Shape) -> Marker {
        let Shape { layer, form, place, height, extent, colour: [r, g, b] } = shape;
        let [x, y, z] = extent.map(|tiles| tiles * self.tile_size);
        let marker = Marker {
            header: self.header.clone(),
            ns: layer.into(),
            id,
            pose: self.pose(place, height),
            scale: Vector3 { x, y, z },
            color: ColorRGBA { r, g, b, a: 1.0 },
            frame_locked: true,
            ..Marker::default()
        };
        match form {
            Form::Slab => Marker { type_: Marker::CUBE as i32, ..marker },
            Form::Disc => Marker { type_: Marker::CYLINDER as i32, ..marker },
            Form::Arrow => Marker { type_: Marker::ARROW as i32, ..marker },
            Form::Text(text) => Marker { type_: Marker::TEXT_VIEW_FACING as i32, text, ..marker },
            Form::Line(tiles) => {
                let points = tiles.into_iter().map(|tile| self.pose(on(tile, 0.0), 0.0).position);
                Marker { type_: Marker::LINE_STRIP as i32, points: points.collect(), ..marker }
            }
        }
    }

    /// Each pose faces the way that the robot comes to it.
    fn route(&self, frame: &Frame) -> Path {
        let course = |leg: &[Tile]| {
            let along = |of: fn(&Tile) -> u8| f64::from(of(&leg[1])) - f64::from(of(&leg[0]));
            along(|tile| tile.y).atan2(along(|tile| tile.x))
        };
        let first = frame.route.get(..2).map_or(0.0, course);
        let yaws = std::iter::once(first).chain(frame.route.windows(2).map(course));
        let poses = frame.route.iter().zip(yaws).map(|(&tile, yaw)| PoseStamped {
            header: self.header.clone(),
            pose: self.pose(on(tile, yaw), 0.0),
        });
        Path { header: self.header.clone(), poses: poses.collect() }
    }

    fn pose(&self, PoseInTiles { x, y, yaw }: PoseInTiles, height: f64) -> Pose {
        let [x, y, z] = [x, y, height].map(|tiles| tiles * self.tile_size);
        let (sine, cosine) = (yaw / 2.0).sin_cos();
        Pose {
            position: Point { x, y, z },
            orientation: Quaternion { x: 0.0, y: 0.0, z: sine, w: cosine },
        }
    }
}
