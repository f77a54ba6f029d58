//! Grey pictures from PNG and JPEG files, and from the pixels of a `sensor_msgs/Image`.

use std::io::Cursor;

use image::{DynamicImage, GrayImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::lens::Pixel;

/// More than any phone takes by default.
const MAX_PIXELS: u64 = 52_000_000;
const LONGEST_SIDE: u32 = 16_000;
pub const MAX_PICTURE_BYTES: u64 = 128 << 20;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum PictureError {
    #[error("the picture is empty")]
    Empty,
    #[error("this is not a PNG or JPEG picture{}", .0.map_or(String::new(), |kind| format!(", but {kind}")))]
    UnknownFormat(Option<&'static str>),
    #[error(
        "the picture is too large: {0}x{1} is over the limit of {megapixels} megapixels, or of \
         {LONGEST_SIDE} pixels a side",
        megapixels = MAX_PIXELS / 1_000_000
    )]
    TooManyPixels(u32, u32),
    #[error("the picture is too large: the file is over the limit of {} MiB", MAX_PICTURE_BYTES >> 20)]
    TooManyBytes,
    #[error("the picture is too large to unpack in the memory that is free")]
    TooMuchMemory,
    #[error("the picture is cut off before its end")]
    CutOff,
    #[error("the picture is damaged: {0}")]
    Damaged(String),
    #[error(
        "the picture's encoding `{0}` is unknown; these work: mono8, mono16, rgb8, bgr8, rgba8, \
         bgra8, their 16-bit forms, yuv422, yuv422_yuy2, nv12, nv21, nv24 and bayer_*"
    )]
    UnknownEncoding(String),
    #[error("the picture's step of {step} bytes is too short for a row of {needed}")]
    ShortStep { step: usize, needed: usize },
}

fn check_size(width: u32, height: u32) -> Result<(), PictureError> {
    match u64::from(width) * u64::from(height) {
        0 => Err(PictureError::Empty),
        ..=MAX_PIXELS if width.max(height) <= LONGEST_SIDE => Ok(()),
        _ => Err(PictureError::TooManyPixels(width, height)),
    }
}

/// Lets a picture be refused, where a failed allocation would end the process.
pub(super) fn has_memory_for(bytes: usize) -> bool {
    let mut trial = Vec::<u8>::new();
    let outcome = trial.try_reserve_exact(bytes);
    // Otherwise the compiler would leave the allocation out.
    std::hint::black_box(trial);
    outcome.is_ok()
}

/// Reads a PNG or JPEG file, whose format is detected from its content.
pub fn decode(file: &[u8]) -> Result<GrayImage, PictureError> {
    let format = match image::guess_format(file) {
        _ if file.is_empty() => return Err(PictureError::Empty),
        _ if file.len() as u64 > MAX_PICTURE_BYTES => return Err(PictureError::TooManyBytes),
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => format,
        _ if file.get(4..11) == Some(b"ftyphei") => {
            return Err(PictureError::UnknownFormat(Some("image/heic")));
        }
        other => return Err(PictureError::UnknownFormat(other.ok().map(|f| f.to_mime_type()))),
    };
    let is_complete = match format {
        ImageFormat::Png => file.windows(4).rev().any(|name| name == b"IEND"),
        _ => jpeg_is_complete(file),
    };
    let failed = |error: ImageError| match error {
        ImageError::Limits(_) => PictureError::TooMuchMemory,
        _ if is_complete => PictureError::Damaged(error.to_string()),
        _ => PictureError::CutOff,
    };
    let reader = ImageReader::with_format(Cursor::new(file), format);
    let mut decoder = reader.into_decoder().map_err(failed)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    // The JPEG decoder would fill the rest with grey, and the robots there would go unseen.
    if !is_complete {
        return Err(PictureError::CutOff);
    }
    // The decoder's own buffers, the grey copy, and that copy turned upright.
    if !has_memory_for(file.len() + 3 * decoder.total_bytes() as usize) {
        return Err(PictureError::TooMuchMemory);
    }
    let orientation = decoder.orientation();
    let mut grey =
        DynamicImage::from(to_grey(DynamicImage::from_decoder(decoder).map_err(failed)?));
    if let Ok(orientation) = orientation {
        grey.apply_orientation(orientation);
    }
    Ok(grey.into_luma8())
}

fn to_grey(picture: DynamicImage) -> GrayImage {
    if let DynamicImage::ImageRgb8(colour) = &picture {
        let mut grey = GrayImage::new(colour.width(), colour.height());
        colour_to_grey(colour.as_raw(), &mut grey, 3, 1);
        return grey;
    }
    picture.into_luma8()
}

/// Whether the end marker comes after the first scan. A thumbnail before it has an end of its own.
fn jpeg_is_complete(mut file: &[u8]) -> bool {
    const START: u8 = 0xd8;
    const END: u8 = 0xd9;
    const SCAN: u8 = 0xda;
    loop {
        file = match file {
            [0xff, SCAN, rest @ ..] => return rest.windows(2).rev().any(|two| two == [0xff, END]),
            [0xff, START, rest @ ..] => rest,
            [0xff, ..=0xfe, high, low, ..] => {
                file.get(2 + usize::from(u16::from_be_bytes([*high, *low]))..).unwrap_or_default()
            }
            [_, rest @ ..] => rest,
            [] => return false,
        };
    }
}

/// `None` outside the picture.
pub(super) fn grey(picture: &GrayImage, [x, y]: Pixel) -> Option<f64> {
    let pixel = picture.get_pixel_checked(x as u32, y as u32).filter(|_| x >= 0.0 && y >= 0.0);
    pixel.map(|pixel| f64::from(pixel.0[0]))
}

/// The fields of a `sensor_msgs/Image`.
pub struct RawPicture<'a> {
    pub width: u32,
    pub height: u32,
    pub encoding: &'a str,
    pub is_big_endian: bool,
    /// Bytes from one row to the next.
    pub step: usize,
    pub data: &'a [u8],
}

enum Channels {
    /// The brightness is this byte of each pixel.
    Grey(usize),
    /// Red, green and blue in either order, of this many bytes each.
    Colour(usize),
    Bayer,
}

impl RawPicture<'_> {
    pub fn to_grey(&self) -> Result<GrayImage, PictureError> {
        let name = self.encoding.to_ascii_lowercase();
        let (bytes, channels) = match name.as_str() {
            // The planar formats start with a plane of brightness.
            "mono8" | "8uc1" | "nv12" | "nv21" | "nv24" => (1, Channels::Grey(0)),
            "mono16" => (2, Channels::Grey(usize::from(!self.is_big_endian))),
            "yuv422" | "uyvy" => (2, Channels::Grey(1)),
            "yuv422_yuy2" | "yuyv" => (2, Channels::Grey(0)),
            "rgb8" | "bgr8" | "8uc3" => (3, Channels::Colour(1)),
            "rgba8" | "bgra8" | "8uc4" => (4, Channels::Colour(1)),
            "rgb16" | "bgr16" => (6, Channels::Colour(2)),
            "rgba16" | "bgra16" => (8, Channels::Colour(2)),
            _ if name.starts_with("bayer_") && name.ends_with('8') => (1, Channels::Bayer),
            _ if name.starts_with("bayer_") && name.ends_with("16") => (2, Channels::Bayer),
            _ => return Err(PictureError::UnknownEncoding(name.chars().take(40).collect())),
        };
        check_size(self.width, self.height)?;
        let (width, step) = (self.width as usize, self.step);
        if step < width * bytes {
            return Err(PictureError::ShortStep { step, needed: width * bytes });
        }
        if self.data.len() < step * (self.height as usize - 1) + width * bytes {
            return Err(PictureError::CutOff);
        }
        let high_byte = |depth: usize| if self.is_big_endian { 0 } else { depth - 1 };
        let mut picture = GrayImage::new(self.width, self.height);
        for (greys, row) in picture.chunks_exact_mut(width).zip(self.data.chunks(step)) {
            match channels {
                Channels::Grey(_) if bytes == 1 => greys.copy_from_slice(&row[..width]),
                Channels::Grey(at) => pick_bytes(&row[at..], greys, bytes),
                Channels::Bayer => pick_bytes(&row[high_byte(bytes)..], greys, bytes),
                Channels::Colour(depth) => {
                    colour_to_grey(&row[high_byte(depth)..], greys, bytes, depth)
                }
            }
        }
        Ok(if matches!(channels, Channels::Bayer) { bayer_to_grey(&picture) } else { picture })
    }
}

fn pick_bytes(row: &[u8], greys: &mut [u8], bytes: usize) {
    greys.iter_mut().zip(row.iter().step_by(bytes)).for_each(|(grey, byte)| *grey = *byte);
}

/// Red and blue count alike, so their order does not matter.
fn colour_to_grey(row: &[u8], greys: &mut [u8], bytes: usize, depth: usize) {
    let mut at = 0;
    for grey in greys {
        let sum = row[at] as u16 + 2 * row[at + depth] as u16 + row[at + 2 * depth] as u16;
        *grey = (sum / 4) as u8;
        at += bytes;
    }
}

/// Every 2×2 block of a Bayer mosaic holds one red, two greens and one blue.
fn bayer_to_grey(mosaic: &GrayImage) -> GrayImage {
    let (width, height) = mosaic.dimensions();
    GrayImage::from_fn(width, height, |x, y| {
        let (left, up) = (x.max(1) - 1, y.max(1) - 1);
        let block = [(left, up), (x, up), (left, y), (x, y)];
        [(block.iter().map(|&at| u16::from(mosaic[at].0[0])).sum::<u16>() / 4) as u8].into()
    })
}
