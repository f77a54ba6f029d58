//! Single pictures: detection, calibration, accuracy and refusals.

use image::GrayImage;
use womper_core::games::grid::Tile;

use super::*;
use crate::vision::problem::{Problem, Warning};

fn look(floor: &RandomFloor, given: Dimensions, board: Option<Size>) -> View {
    look_at_photo(&mut Detector::new().unwrap(), &floor.picture(), given, board).0
}

/// `scripts/bench floors` reads 200.
#[test]
fn seeded_floors_are_read_rightly_through_a_poor_camera() {
    let mut detector = Detector::new().unwrap();
    for floor in (0..4).map(RandomFloor::new) {
        assert_accurate(floor.read(&mut detector, &floor.picture(), floor.dimensions));
    }
}

#[test]
fn a_tag_is_upright_as_in_the_official_images() {
    let official = ["##..#.", "##....", "...#.#", "#.###.", ".#...#", "###..#"];
    let pattern = Pattern::of(Tag(10)).unwrap();
    let cell =
        |column: u32, row: u32| if pattern.is_white(column + 2, row + 2) { '.' } else { '#' };
    let rows: Vec<String> = (0..6).map(|row| (0..6).map(|i| cell(i, row)).collect()).collect();
    assert_eq!(rows, official);
}

#[test]
fn the_detector_reads_every_pattern_as_its_own_number_with_the_top_edge_up() {
    const CELL: u32 = 4;
    const PITCH: u32 = (PATTERN_CELLS + 2) * CELL;
    let tags: Vec<Tag> = (0..).map(Tag).take_while(|&tag| Pattern::of(tag).is_some()).collect();
    assert_eq!(tags.len(), 50 + 16 * 16 - 1, "a card for each pit of the fullest world");
    let sheet = GrayImage::from_fn(20 * PITCH, 16 * PITCH, |x, y| {
        let pattern = Pattern::of(Tag((y / PITCH * 20 + x / PITCH) as u16));
        let is_black = pattern.is_some_and(|p| !p.is_white(x % PITCH / CELL, y % PITCH / CELL));
        [if is_black { 20 } else { 230 }].into()
    });
    let found = Detector::new().unwrap().find_all(&sheet).unwrap();
    assert_eq!(found.iter().map(|found| found.tag).collect::<Vec<_>>(), tags);
    for detection in found {
        let number = u32::from(detection.tag.0);
        let top_left = [number % 20, number / 20].map(|i| f64::from(i * PITCH + CELL));
        assert!(homography::distance(detection.corners[3], top_left) < 0.1, "{detection:?}");
    }
}

#[test]
fn a_camera_that_looks_straight_down_allows_for_a_height_that_it_is_not_told() {
    let mut floor = plain_floor();
    floor.mount.tilt = 0.0;
    let given = Dimensions { tag_height: None, ..floor.dimensions };
    assert_accurate(floor.read(&mut Detector::new().unwrap(), &floor.picture(), given));
}

#[test]
fn a_wrong_tag_size_is_named_and_does_not_move_the_robots() {
    let floor = plain_floor();
    let view = look(&floor, Dimensions { tag_size: 0.1, ..floor.dimensions }, None);
    let [Warning::TagSize { measured, .. }] = view.warnings[..] else { panic!("{view:?}") };
    assert!((measured - 0.12).abs() < 0.002, "{measured}");
    assert_accurate(floor.pose_errors(&view));
}

#[test]
fn a_lifted_robot_gets_a_covariance_that_covers_its_error() {
    let mut floor = plain_floor();
    floor.tags[4].height += 0.3;
    let errors = floor.pose_errors(&look(&floor, floor.dimensions, None)).unwrap();
    let PoseError { metres, deviations, .. } = errors[0];
    assert!(metres > 0.1 && deviations < 3.0, "{errors:?}");
}

#[test]
fn a_floor_that_is_laid_wrongly_is_refused_with_the_cause() {
    let problem = |change: fn(&mut Vec<PlacedTag>), board| {
        let mut floor = plain_floor();
        change(&mut floor.tags);
        look(&floor, floor.dimensions, board).problem.unwrap()
    };
    assert_eq!(problem(Vec::clear, None), Problem::NoTags);
    assert_eq!(problem(|tags| tags[2].tag = Tag(7), None), Problem::FloorTagsMissing(vec![Tag(2)]));
    assert_eq!(problem(|tags| tags[6].tag = Tag(11), None), Problem::Twice(Tag(11)));
    let clockwise = |tags: &mut Vec<PlacedTag>| (tags[1].tag, tags[3].tag) = (Tag(3), Tag(1));
    assert_eq!(problem(clockwise, None), Problem::FloorTagsOutOfOrder);
    assert_eq!(problem(|tags| tags[1].pose.y += 0.5, None), Problem::NotABoard);
    let other = Size::new(5, 4);
    assert_eq!(problem(|_| {}, Some(other)), Problem::NotThisBoard(other));
}

#[test]
fn floor_tags_that_are_laid_two_centimetres_off_still_give_the_board() {
    let mut detector = Detector::new().unwrap();
    for seed in 0..8_u32 {
        let mut floor = plain_floor();
        for (tag, index) in floor.tags.iter_mut().zip(1..=4_u32) {
            let (sin, cos) = f64::from(index * index * 5 + index * seed * 2).sin_cos();
            tag.pose.x += 0.02 * cos;
            tag.pose.y += 0.02 * sin;
        }
        let errors = floor.read(&mut detector, &floor.picture(), floor.dimensions);
        assert!(errors.as_ref().unwrap().iter().all(|error| error.metres < 0.03), "{errors:?}");
    }
}

/// AprilRobotics/apriltag#165, #235
#[test]
fn a_tag_in_glare_or_half_in_a_shadow_is_a_problem_and_is_named_by_its_tile() {
    let floor = plain_floor();
    let clean = look(&floor, floor.dimensions, None);
    assert_eq!(clean.warnings, []);
    let hidden = clean.detections.iter().find(|found| found.tag == Tag(11)).unwrap();
    for spoil in [|_| 255, |grey: u8| grey / 12] {
        let picture = half_spoilt(floor.picture(), hidden, spoil);
        let (view, _) =
            look_at_photo(&mut Detector::new().unwrap(), &picture, floor.dimensions, None);
        assert_eq!(view.warnings, [Warning::Unreadable(Tile::new(2, 3))]);
        assert_eq!(view.problem, Some(Problem::UnreadableTag));
    }
}

#[test]
fn a_tag_of_an_unused_number_is_named_as_that_if_it_is_on_the_board() {
    let mut floor = plain_floor();
    floor.tags.extend([robot(7, 1.0, 0.5), robot(8, 1.0, -0.5)]);
    let view = look(&floor, floor.dimensions, None);
    assert_eq!((view.problem, view.warnings), (None, vec![Warning::UnusedTag(Tag(7))]));
}

#[test]
fn tags_that_are_too_small_or_too_bright_are_named() {
    let mut floor = plain_floor();
    let mut washed_out = floor.picture();
    washed_out.iter_mut().for_each(|grey| *grey = 165 + *grey / 3);
    let (view, _) =
        look_at_photo(&mut Detector::new().unwrap(), &washed_out, floor.dimensions, None);
    assert!(matches!(view.warnings[..], [Warning::TooBright(_)]), "{:?}", view.warnings);

    floor.mount.picture_size = (520, 420);
    let warnings = look(&floor, floor.dimensions, None).warnings;
    assert!(matches!(warnings[..], [Warning::TooSmall(_), ..]), "{warnings:?}");
}

/// ros-drivers/usb_cam#263
#[test]
fn a_blank_picture_and_one_that_is_full_of_tags_are_refused() {
    let problem = |picture| {
        look_at_photo(&mut Detector::new().unwrap(), &picture, Dimensions::default(), None)
            .0
            .problem
    };
    let chroma = GrayImage::from_fn(640, 480, |x, y| [122 + ((x ^ y) % 12) as u8].into());
    assert_eq!(problem(chroma), Some(Problem::Blank));
    let pattern = Pattern::of(Tag(10)).unwrap();
    let is_white = |x: u32, y: u32| pattern.is_white(x / 3 % PATTERN_CELLS, y / 3 % PATTERN_CELLS);
    let wall = GrayImage::from_fn(900, 900, |x, y| [if is_white(x, y) { 230 } else { 20 }].into());
    assert_eq!(problem(wall), Some(Problem::TooManyTags));
}

#[test]
fn a_picture_of_a_few_pixels_has_no_tags() {
    let mut detector = Detector::new().unwrap();
    for (width, height) in [(1, 1), (3, 500), (500, 7), (24, 24), (49, 25)] {
        let picture = GrayImage::from_fn(width, height, |x, y| [((x ^ y) % 2 * 255) as u8].into());
        assert_eq!(detector.find_all(&picture), Ok(Vec::new()));
    }
}
