//! Decoding picture files and ROS image encodings.

use std::io::Cursor;

use image::{DynamicImage, GrayImage, ImageFormat};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn file(picture: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.write_to(&mut file, format).unwrap();
    file.into_inner()
}

fn ramp() -> DynamicImage {
    GrayImage::from_fn(40, 24, |x, y| [(x * 4 + y * 3) as u8].into()).into()
}

fn raw(
    encoding: &str,
    is_big_endian: bool,
    step: usize,
    data: &[u8],
) -> Result<Vec<u8>, PictureError> {
    let picture = RawPicture { width: 2, height: 2, encoding, is_big_endian, step, data };
    picture.to_grey().map(GrayImage::into_raw)
}

#[test]
fn every_kind_of_png_gives_the_same_greys() {
    let ramp = ramp();
    let kinds: [DynamicImage; 4] = [
        ramp.to_rgb8().into(),
        ramp.to_rgba8().into(),
        ramp.to_luma16().into(),
        ramp.to_rgb16().into(),
    ];
    for kind in kinds {
        assert_eq!(decode(&file(&kind, ImageFormat::Png)), Ok(ramp.to_luma8()));
    }
}

#[test]
fn a_file_that_is_cut_off_anywhere_is_refused() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg] {
        let whole = file(&ramp(), format);
        assert!(decode(&[&whole[..], b"what a phone adds"].concat()).is_ok());
        // A PNG's last four bytes are the checksum of an empty chunk.
        for length in 8..whole.len() - if format == ImageFormat::Png { 4 } else { 0 } {
            assert_eq!(decode(&whole[..length]), Err(PictureError::CutOff), "{format:?} {length}");
        }
    }
}

#[test]
fn a_thumbnail_does_not_hide_that_a_jpeg_is_cut_off() {
    let whole = file(&ramp(), ImageFormat::Jpeg);
    let length = (whole.len() as u16 + 2).to_be_bytes();
    let with_thumbnail = [&whole[..2], &[0xff, 0xef], &length, &whole, &whole[2..]].concat();
    assert!(decode(&with_thumbnail).is_ok());
    assert_eq!(decode(&with_thumbnail[..with_thumbnail.len() - 9]), Err(PictureError::CutOff));
}

#[test]
fn an_oversized_picture_is_refused_from_its_header() {
    let mut jpeg = file(&ramp(), ImageFormat::Jpeg);
    let frame = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    jpeg[frame + 5..frame + 9].copy_from_slice(&[0xea, 0x60, 0xea, 0x60]);
    assert_eq!(decode(&jpeg), Err(PictureError::TooManyPixels(60_000, 60_000)));
}

#[test]
fn each_ros_encoding_gives_the_brightness() {
    let rows: [(&str, bool, [&[u8]; 2]); 9] = [
        ("mono8", false, [&[10, 20, 99], &[30, 40]]),
        ("mono16", false, [&[9, 10, 9, 20], &[9, 30, 9, 40]]),
        ("mono16", true, [&[10, 9, 20, 9], &[30, 9, 40, 9]]),
        ("rgb8", false, [&[0, 10, 20, 20, 20, 20], &[30, 30, 30, 40, 40, 40]]),
        ("bgra8", false, [&[10, 10, 10, 255, 20, 20, 20, 255], &[30, 30, 30, 0, 40, 40, 40, 0]]),
        (
            "rgb16",
            false,
            [
                &[1, 10, 1, 10, 1, 10, 1, 20, 1, 20, 1, 20],
                &[1, 30, 1, 30, 1, 30, 1, 40, 1, 40, 1, 40],
            ],
        ),
        ("yuv422", false, [&[128, 10, 128, 20], &[128, 30, 128, 40]]),
        ("yuv422_yuy2", false, [&[10, 128, 20, 128], &[30, 128, 40, 128]]),
        ("nv21", false, [&[10, 20], &[30, 40, 128, 128]]),
    ];
    for (encoding, is_big_endian, rows) in rows {
        let greys = raw(encoding, is_big_endian, rows[0].len(), &rows.concat());
        assert_eq!(greys, Ok(vec![10, 20, 30, 40]), "{encoding}");
    }
    assert_eq!(raw("bayer_rggb8", false, 2, &[10, 20, 30, 40]).unwrap()[3], 25);
    assert_eq!(raw("rgb8", false, 6, &[0; 11]), Err(PictureError::CutOff));
    assert_eq!(
        raw("rgb8", false, 2, &[0; 12]),
        Err(PictureError::ShortStep { step: 2, needed: 6 })
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_file_is_refused_or_has_a_size_within_the_limit(
        is_png: bool,
        damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
    ) {
        let mut file = file(&ramp(), if is_png { ImageFormat::Png } else { ImageFormat::Jpeg });
        for (at, byte) in damage {
            *at.get_mut(&mut file) = byte;
        }
        prop_assert!(decode(&file).ok().is_none_or(|picture| (1..=52_000_000).contains(&picture.len())));
    }
}
