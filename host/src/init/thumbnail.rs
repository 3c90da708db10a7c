//! A picture for a new plugin's card, different for each name.

use std::io::Cursor;

use image::{ImageFormat, Rgb, RgbImage};
use sha2::{Digest, Sha256};

use crate::error::{Context, Result};

const SIDE: u32 = 256;
/// The dots stand in a square of this many, mirrored about its middle column.
const DOTS: usize = 5;
const SPACING: f32 = 38.0;

/// White dots of two sizes on a coloured ground, as a PNG.
pub(super) fn draw(name: &str) -> Result<Vec<u8>> {
    let seed = Sha256::digest(name);
    let middle = (DOTS / 2) as f32;
    let nearest_dot = |pixel: u32| {
        let position = (pixel as f32 + 0.5 - SIDE as f32 / 2.0) / SPACING + middle;
        let dot = position.round().clamp(0.0, 2.0 * middle);
        (dot as usize, (position - dot) * SPACING)
    };
    let picture = RgbImage::from_fn(SIDE, SIDE, |x, y| {
        let ((column, dx), (row, dy)) = (nearest_dot(x), nearest_dot(y));
        let is_large = seed[1 + row * DOTS + column.min(DOTS - 1 - column)] % 2 == 0;
        let radius = if is_large { 15.5 } else { 4.5 };
        let white = (radius - dx.hypot(dy)).clamp(0.0, 1.0);
        let hue = f32::from(seed[0]) / 256.0 + 0.15 * y as f32 / SIDE as f32;
        Rgb([0.0, 1.0 / 3.0, 2.0 / 3.0].map(|phase: f32| {
            let ground = 0.42 + 0.28 * ((hue - phase) * std::f32::consts::TAU).cos();
            (255.0 * (ground + (1.0 - ground) * white)) as u8
        }))
    });
    let mut png = Cursor::new(Vec::new());
    picture.write_to(&mut png, ImageFormat::Png).or_no_verdict(|| "cannot draw the thumbnail")?;
    Ok(png.into_inner())
}
