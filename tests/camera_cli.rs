//! `womper see` and `womper tags`. Neither picture in tests/data/floors was drawn by womper: one is
//! a frame from Gazebo, and in the other OpenCV projected the official tag images.

mod common;

use std::f64::consts::{FRAC_PI_2, PI};
use std::fs;

use serde_json::{Value, json};

use common::{command, womper};

const GAZEBO: &str = "tests/data/floors/gazebo_arena.png";
const STRAIGHT_DOWN: &str = "tests/data/floors/straight_down.jpg";

fn printed(arguments: &[&str]) -> Vec<u8> {
    let output = command(arguments, "").output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    output.stdout
}

#[track_caller]
fn assert_refused(arguments: &[&str], words: &str) {
    let run = womper(arguments, "");
    assert_eq!((run.code, &*run.out), (Some(2), ""), "{run:?}");
    assert!(run.err.contains(words), "{run:?}");
}

#[track_caller]
fn assert_seen(arguments: &[&str], rows: [&str; 4], robots: &[(u16, f64, f64, f64)]) {
    let seen: Value =
        serde_json::from_slice(&printed(&[&["see", "--json"], arguments].concat())).unwrap();
    assert_eq!(seen["rows"], json!(rows));
    let found = seen["robots"].as_array().unwrap();
    assert_eq!(found.len(), robots.len());
    for (robot, &(tag, x, y, yaw)) in found.iter().zip(robots) {
        let miss = |name: &str, truth: f64| robot[name].as_f64().unwrap() - truth;
        assert_eq!(robot["tag"], tag);
        assert!(miss("x", x).hypot(miss("y", y)) < 0.01, "{robot}");
        assert!(miss("yaw", yaw).abs() < 1.5 * PI / 180.0, "{robot}");
    }
}

#[test]
fn a_tilted_picture_gives_the_world_and_the_robot() {
    let rows = ["..P.", "WG..", "...P", "...."];
    assert_seen(&[GAZEBO, "--tag-height", "0.2"], rows, &[(10, 0.0, 0.0, FRAC_PI_2)]);
}

#[test]
fn a_jpeg_from_straight_above_gives_the_board_and_each_robot() {
    let robots = [
        (10, 1.0, 0.0, 2.868),
        (11, 0.532, 0.468, FRAC_PI_2),
        (12, 1.474, -0.032, FRAC_PI_2),
        (13, 0.996, 0.977, 1.789),
        (14, 1.5, 0.5, FRAC_PI_2),
    ];
    let arguments = [STRAIGHT_DOWN, "--tag-size", "0.16", "--tag-height", "0.19"];
    assert_seen(&arguments, ["....", "..G.", ".G.G", "..RG"], &robots);
}

#[test]
fn what_see_prints_can_be_played() {
    let folder = tempfile::tempdir().unwrap();
    let world = folder.path().join("world.txt");
    fs::write(&world, printed(&["see", GAZEBO])).unwrap();
    let scene = |world| printed(&["sdf", world]);
    assert_eq!(scene(world.to_str().unwrap()), scene("worlds/arena.txt"));
}

#[test]
fn a_refused_picture_is_still_annotated() {
    let folder = tempfile::tempdir().unwrap();
    let [cropped, annotated] =
        ["cropped.png", "found.jpg"].map(|name| folder.path().join(name).display().to_string());
    image::open(GAZEBO).unwrap().crop_imm(0, 0, 1100, 960).save(&cropped).unwrap();
    assert_refused(&["see", &cropped, "--annotated", &annotated], "does not show tag 1");
    assert_eq!(image::image_dimensions(&annotated).unwrap(), (1100, 960));
    assert_refused(&["see", &cropped, "--annotated", &cropped], "would overwrite");
}

#[test]
fn a_bad_file_or_flag_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("photo.jpg").display().to_string();
    assert_refused(&["see", &path], "cannot read");
    let whole = fs::read(STRAIGHT_DOWN).unwrap();
    let files: [(&[u8], _); 4] = [
        (b"", "empty"),
        (&whole[..whole.len() * 9 / 10], "cut off"),
        (b"GIF89a", "not a PNG or JPEG picture, but image/gif"),
        (b".GR./..../..../....", "not a PNG or JPEG"),
    ];
    for (file, words) in files {
        fs::write(&path, file).unwrap();
        assert_refused(&["see", &path], words);
    }
    assert_refused(&["see", "/dev/zero"], "too large");
    assert_refused(&["see", GAZEBO, "--tile-size", "0"], "--tile-size");
    assert_refused(&["see", GAZEBO, "--tag-height", "nan"], "--tag-height");
    assert_refused(&["see", GAZEBO, "--size", "4x6"], "do not mark out a 4x6 board");
}

#[test]
fn a_sheet_has_its_tag_upright_at_true_size_and_labelled() {
    let pdf = printed(&["tags", "red", "--tag-size", "0.1", "-o", "-"]);
    let pdf = String::from_utf8_lossy(&pdf);
    assert!(pdf.contains("(10: red)") && pdf.contains("/Count 1"));
    // Each black cell is a rectangle: x, y, width and height, in points from the bottom left.
    let cell = 0.1 / 8.0 / 0.0254 * 72.0;
    let mut rows = vec![vec!['.'; 8]; 8];
    for rectangle in pdf.lines().filter_map(|line| line.strip_suffix(" re")) {
        let numbers: Vec<f64> = rectangle.split(' ').map(|word| word.parse().unwrap()).collect();
        if numbers[2..].iter().all(|side| (side - cell).abs() < 0.01) {
            let column = (numbers[0] - 595.3 / 2.0) / cell + 4.0;
            let row = 3.0 - (numbers[1] - 841.9 / 2.0) / cell;
            rows[row.round() as usize][column.round() as usize] = '#';
        }
    }
    let rows: Vec<String> = rows.into_iter().map(String::from_iter).collect();
    let data = ["###..#.#", "###....#", "#...#.##", "##.###.#", "#.#...##", "####..##"];
    assert_eq!(rows, [&["########"], &data[..], &["########"]].concat());
}

#[test]
fn a_tag_that_is_unused_or_too_large_is_not_printed() {
    assert_refused(&["tags", "3-5", "-o", "-"], "does not use tag 4");
    assert_refused(&["tags", "--tag-size", "0.2", "-o", "-"], "takes up to 0.161 m");
    printed(&["tags", "--tag-size", "0.2", "--paper", "a3", "-o", "-"]);
}
