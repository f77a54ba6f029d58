//! Streams of pictures: moving, covered and duplicate tags, a bumped camera, and lens models.

use std::time::Duration;

use super::*;
use crate::vision::follower::TagFollower;
use crate::vision::lens::{Distortion, Lens};
use crate::vision::problem::{Problem, Warning};

const PERIOD: Duration = Duration::from_millis(200);

struct Rig {
    floor: RandomFloor,
    renderer: Renderer,
    tracker: Tracker,
    now: Duration,
}

impl Rig {
    fn new() -> Self {
        let floor = plain_floor();
        let settings =
            TrackerSettings { board: floor.board, dimensions: floor.dimensions, follow: true };
        let tracker = Tracker::new(settings, Detector::new().unwrap());
        let mut rig = Self { renderer: floor.renderer(), floor, tracker, now: Duration::ZERO };
        assert_eq!(rig.next_accurate_view(), []);
        rig
    }

    fn next_view(&mut self) -> View {
        self.now += PERIOD;
        self.tracker.view(self.now, &self.renderer.picture(&self.floor.tags))
    }

    #[track_caller]
    fn next_accurate_view(&mut self) -> Vec<Warning> {
        let view = self.next_view();
        assert_eq!(view.problem, None);
        assert_accurate(self.floor.pose_errors(&view));
        view.warnings
    }

    fn bump_camera(&mut self) {
        self.floor.mount.aim[0] += 0.1;
        self.floor.mount.turn += 0.05;
        self.renderer = self.floor.renderer();
    }
}

#[test]
fn moving_and_new_tags_are_found_at_once_with_no_search_of_the_whole_picture() {
    let mut floor = plain_floor();
    floor.defects.noise = 4.0;
    let mut renderer = floor.renderer();
    let mut detector = Detector::new().unwrap();
    let mut follower = TagFollower::default();
    for count in 0..20 {
        let pose = &mut floor.tags[4].pose;
        *pose = pose.compose(PoseInMetres::new(-0.004 * f64::from(count), 0.0, -0.02));
        if count == 10 {
            floor.tags.push(robot(31, -0.5, 1.0));
            floor.tags[5].pose.x -= 0.9;
        }
        let picture = renderer.picture(&floor.tags);
        let found = follower.follow(&mut detector, PERIOD * count, &picture, count == 0).unwrap();
        assert_eq!((found.tags.len(), found.searched), (floor.tags.len(), count == 0), "{count}");
    }
}

#[test]
fn glare_is_a_problem_in_just_the_pictures_that_have_it_and_other_robots_keep_their_poses() {
    let mut rig = Rig::new();
    let tag = rig.next_view().detections.into_iter().find(|found| found.tag == Tag(11)).unwrap();
    let picture = half_spoilt(rig.floor.picture(), &tag, |_| 255);

    let view = rig.tracker.view(rig.now, &picture);
    assert_eq!(view.problem, Some(Problem::UnreadableTag));
    assert_eq!(view.measurements().count(), 2);
    assert_eq!(rig.next_accurate_view(), []);
}

#[test]
fn a_robot_is_located_all_along_its_way_and_not_while_it_is_hidden() {
    let mut rig = Rig::new();
    for _ in 0..55 {
        let pose = &mut rig.floor.tags[6].pose;
        *pose = pose.compose(PoseInMetres::new(-0.04, 0.0, 0.06));
        rig.next_accurate_view();
    }
    let hidden = rig.floor.tags.pop().unwrap();
    assert!(rig.next_view().measurements().all(|(sighting, _)| sighting.tag != hidden.tag));
    rig.floor.tags.push(hidden);
    rig.next_accurate_view();
}

#[test]
fn a_card_is_seen_again_as_soon_as_a_robot_has_left_it() {
    let mut rig = Rig::new();
    let card = PlacedTag { tag: Tag::GOLD, height: 0.0, ..robot(0, 0.5, 0.0) };
    rig.floor.tags.insert(4, card);
    let sees_card =
        |rig: &mut Rig| rig.next_view().detections.iter().any(|found| found.tag == card.tag);
    assert!(sees_card(&mut rig));
    rig.floor.tags[7].pose = card.pose;
    assert!((0..15).all(|_| !sees_card(&mut rig)));
    rig.floor.tags[7].pose.y += 0.25;
    assert!(sees_card(&mut rig));
}

#[test]
fn two_floor_tags_may_be_covered_but_not_three() {
    let mut rig = Rig::new();
    rig.floor.tags.remove(0);
    assert_eq!(rig.next_accurate_view(), [Warning::FloorTagCovered(Tag(0))]);
    rig.floor.tags.remove(0);
    rig.next_accurate_view();
    let third = rig.floor.tags.remove(0);
    let view = rig.next_view();
    assert_eq!(view.problem, Some(Problem::FloorTagsMissing(FLOOR_TAGS[..3].to_vec())));
    assert_eq!(view.measurements().count(), 0);
    rig.floor.tags.push(third);
    rig.next_accurate_view();
}

#[test]
fn a_bumped_camera_is_noticed_and_gives_no_wrong_pose() {
    let mut rig = Rig::new();
    rig.bump_camera();
    assert_eq!(rig.next_accurate_view(), [Warning::CameraMoved]);

    rig.floor.tags.remove(0);
    rig.bump_camera();
    assert_eq!(rig.next_accurate_view(), [Warning::CameraMoved]);

    rig.floor.tags.remove(0);
    rig.bump_camera();
    let view = rig.next_view();
    assert_eq!(view.problem, Some(Problem::MovedAndCovered(FLOOR_TAGS[..2].to_vec())));
    assert_eq!(view.measurements().count(), 0);
}

#[test]
fn a_kicked_floor_tag_does_not_move_the_board() {
    let mut rig = Rig::new();
    rig.floor.tags[2].pose.x -= 0.06;
    for _ in 0..2 {
        assert_eq!(rig.next_accurate_view(), [Warning::FloorTagMoved(Tag(2))]);
        rig.now += Duration::from_secs(60);
    }
}

#[test]
fn a_tag_that_is_there_twice_gets_no_pose_and_the_others_do() {
    let mut rig = Rig::new();
    rig.floor.tags.push(robot(11, 0.5, 0.0));
    let view = rig.next_view();
    assert_eq!(view.problem, Some(Problem::Twice(Tag(11))));
    let located: Vec<Tag> = view.measurements().map(|(sighting, _)| sighting.tag).collect();
    assert_eq!(located, [Tag(10), Tag(30)]);
}

#[test]
fn a_camera_info_of_another_lens_is_set_aside() {
    let mut rig = Rig::new();
    let (focal, centre) = ([500.0; 2], [480.0, 400.0]);
    let lens = Lens { focal, centre, distortion: Distortion::radial(0.2, 0.0) };
    for picture_size in [(960, 800), (640, 480)] {
        rig.tracker.set_lens(Some(LensInfo { lens, picture_size }));
        assert_eq!(rig.next_accurate_view(), [Warning::LensDoesNotFit]);
    }
}

/// The pixels are OpenCV's, from `projectPoints` and `fisheye::projectPoints`.
#[test]
fn each_distortion_model_agrees_with_opencv_both_ways() {
    let (matrix, ray) = ([600.0, 0.0, 320.0, 0.0, 610.0, 240.0, 0.0, 0.0, 1.0], [0.5, -0.3]);
    let coefficients = [-0.3, 0.1, 0.01, -0.02, 0.03, 0.05, 0.02, -0.01];
    for (model, count, pixel) in [
        ("plumb_bob", 5, [581.3417, 80.1667]),
        ("rational_polynomial", 8, [576.2686, 83.2613]),
        ("equidistant", 4, [571.0294, 86.8721]),
    ] {
        let info = LensInfo::new((640, 480), &matrix, model, &coefficients[..count]).unwrap();
        let pixel = pixel.map(|at: f64| at + 0.5);
        assert!(homography::distance(info.lens.project(ray), pixel) < 1e-3, "{model}");
        assert!(homography::distance(info.lens.unproject(pixel).unwrap(), ray) < 1e-5, "{model}");
    }
    assert_eq!(LensInfo::new((640, 480), &[0.0; 9], "", &[]), Err(LensError::NotCalibrated));
    assert!(LensInfo::new((640, 480), &matrix, "double_sphere", &[0.1]).is_err());
}

#[test]
fn the_resolution_may_change_at_any_picture() {
    let mut rig = Rig::new();
    for size in [(400, 300), (1600, 1200), (600, 800), (30, 20), (960, 800)] {
        rig.floor.mount.picture_size = size;
        rig.renderer = rig.floor.renderer();
        rig.next_view();
        rig.next_view();
    }
    assert_eq!(rig.next_accurate_view(), []);
}
