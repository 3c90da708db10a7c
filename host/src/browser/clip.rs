//! Turns a page's screencast into a GIF, and joins such clips.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::Cursor;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use image::{ImageFormat, RgbImage};

use crate::error::{Context, Result};

/// The size of each page and frame. It is Playwright's default, which existing steps were written for.
pub(crate) const VIEWPORT: (u16, u16) = (1280, 720);

/// A longer recording keeps every second frame.
const MOST_FRAMES: usize = 24;

/// In hundredths of a second: quick changes stay readable, and waiting is cut short.
const SHORTEST_DELAY: u128 = 30;
const LONGEST_DELAY: u128 = 120;
const LAST_DELAY: u16 = 200;

/// The palette's index for a pixel that did not change.
const UNCHANGED: u8 = 255;

/// PNGs, each with the time at which it was shown.
#[derive(Default)]
pub(crate) struct Recording(Vec<(Instant, Vec<u8>)>);

impl Recording {
    pub(super) fn add(&mut self, base64: &str) {
        if let Ok(png) = BASE64_STANDARD.decode(base64) {
            self.push(png);
        }
    }

    pub(crate) fn push(&mut self, png: Vec<u8>) {
        if self.0.len() == MOST_FRAMES {
            self.0 = self.0.drain(..).step_by(2).collect();
        }
        if self.0.last().is_none_or(|(_, last)| *last != png) {
            self.0.push((Instant::now(), png));
        }
    }

    pub(crate) fn to_gif(&self) -> Result<Vec<u8>> {
        let mut frames: Vec<Frame> = Vec::new();
        let mut before = None;
        for (index, (shown, png)) in self.0.iter().enumerate() {
            let picture = image::load_from_memory_with_format(png, ImageFormat::Png);
            let picture =
                fitted(picture.or_no_verdict(|| "Chromium sent a bad frame")?.into_rgb8());
            let lasted = self.0.get(index + 1).map_or(Duration::ZERO, |(next, _)| *next - *shown);
            let delay = (lasted.as_millis() / 10).clamp(SHORTEST_DELAY, LONGEST_DELAY) as u16;
            frames.extend(changes(before.as_ref(), &picture).map(|frame| Frame { delay, ..frame }));
            before = Some(picture);
        }
        if let Some(last) = frames.last_mut() {
            last.delay = LAST_DELAY;
        }
        encode(frames, usize::MAX)
    }
}

/// One clip after the other, for as long as the whole stays under `most_bytes`.
pub(crate) fn join(clips: &[Vec<u8>], most_bytes: usize) -> Result<Vec<u8>> {
    let mut frames = Vec::new();
    for clip in clips {
        let read = gif::Decoder::new(Cursor::new(clip))
            .and_then(|decoder| decoder.into_iter().collect::<Result<Vec<_>, _>>());
        frames.extend(read.or_no_verdict(|| "a scenario's clip is damaged")?);
    }
    encode(frames, most_bytes)
}

fn encode(frames: Vec<Frame>, most_bytes: usize) -> Result<Vec<u8>> {
    let attempt = || {
        let mut encoder = Encoder::new(Vec::new(), VIEWPORT.0, VIEWPORT.1, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        for frame in frames {
            let whole_frames = encoder.get_ref().len();
            encoder.write_frame(&frame)?;
            // One byte is still to come.
            if encoder.get_ref().len() + 1 >= most_bytes {
                encoder.get_mut().truncate(whole_frames);
                break;
            }
        }
        encoder.into_inner()
    };
    attempt().or_no_verdict(|| "cannot encode a clip")
}

/// A step may have changed the size of the page.
fn fitted(picture: RgbImage) -> RgbImage {
    let (width, height) = (VIEWPORT.0.into(), VIEWPORT.1.into());
    if picture.dimensions() == (width, height) {
        return picture;
    }
    let mut canvas = RgbImage::new(width, height);
    image::imageops::replace(&mut canvas, &picture, 0, 0);
    canvas
}

type Pixel = [u8; 3];

/// A row of a picture, with the same row of the picture before it.
#[derive(PartialEq)]
struct Row<'a> {
    before: Option<&'a [Pixel]>,
    now: &'a [Pixel],
}

impl Row<'_> {
    fn indices(&self, palette: &mut Palette) -> Vec<u8> {
        let index = |(at, &pixel)| match self.before {
            Some(before) if before.get(at) == Some(&pixel) => UNCHANGED,
            _ => palette.index(pixel),
        };
        self.now.iter().enumerate().map(index).collect()
    }
}

fn rows_of(picture: &RgbImage) -> impl Iterator<Item = &[Pixel]> {
    picture.as_chunks().0.chunks(VIEWPORT.0.into())
}

/// The band of rows in which `now` differs. Mostly that is a small part of the page.
fn changes(before: Option<&RgbImage>, now: &RgbImage) -> Option<Frame<'static>> {
    let mut old_rows = before.into_iter().flat_map(rows_of);
    let rows = Vec::from_iter(rows_of(now).map(|now| Row { before: old_rows.next(), now }));
    let differs = |row: &Row| row.before != Some(row.now);
    let (top, bottom) = (rows.iter().position(differs)?, rows.iter().rposition(differs)? + 1);
    // On a flat page most rows repeat the one above, so each is worked out once.
    let runs = Vec::from_iter(rows[top..bottom].chunk_by(Row::eq).map(|it| (&it[0], it.len())));
    let mut palette = Palette::of(&runs);
    let buffer = runs.iter().map(|(row, times)| row.indices(&mut palette).repeat(*times));
    let buffer = Vec::from_iter(buffer).concat().into();
    palette.colours.resize(256, [0; 3]);
    Some(Frame {
        top: top as u16,
        width: VIEWPORT.0,
        height: (bottom - top) as u16,
        dispose: DisposalMethod::Keep,
        transparent: Some(UNCHANGED),
        palette: Some(palette.colours.into_flattened()),
        buffer,
        ..Frame::default()
    })
}

/// The most common colours. That suits a UI's flat surfaces, which `gif`'s own quantiser tints.
struct Palette {
    colours: Vec<Pixel>,
    /// By [`bucket`].
    nearest: Vec<Option<u8>>,
}

const BUCKETS: usize = 1 << 18;

/// Six bits for each channel.
fn bucket([red, green, blue]: Pixel) -> usize {
    (red as usize >> 2) << 12 | (green as usize >> 2) << 6 | blue as usize >> 2
}

impl Palette {
    /// Each row comes with how often it is repeated.
    fn of(rows: &[(&Row, usize)]) -> Self {
        let mut seen = BTreeMap::new();
        for (row, times) in rows {
            for same in row.now.chunk_by(Pixel::eq) {
                let (count, colour) = seen.entry(bucket(same[0])).or_insert((0, same[0]));
                (*count, *colour) = (*count + same.len() * times, same[0]);
            }
        }
        let mut seen = Vec::from_iter(seen.into_values());
        seen.sort_unstable_by_key(|&(count, _)| Reverse(count));
        let colours = seen.iter().take(UNCHANGED.into()).map(|&(_, colour)| colour).collect();
        Self { colours, nearest: vec![None; BUCKETS] }
    }

    fn index(&mut self, pixel: Pixel) -> u8 {
        *self.nearest[bucket(pixel)].get_or_insert_with(|| {
            let distance = |colour: &Pixel| -> u32 {
                colour.iter().zip(pixel).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
            };
            let nearest = self.colours.iter().zip(0..).min_by_key(|(colour, _)| distance(colour));
            nearest.map_or(0, |(_, index)| index)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clip_of(shades: &[u8]) -> Vec<u8> {
        let mut recording = Recording::default();
        for &shade in shades {
            let mut png = Cursor::new(Vec::new());
            let picture = RgbImage::from_pixel(40, 10, [shade, 20, 30].into());
            picture.write_to(&mut png, ImageFormat::Png).unwrap();
            recording.push(png.into_inner());
        }
        recording.to_gif().unwrap()
    }

    fn heights(gif: &[u8]) -> Vec<u16> {
        gif::Decoder::new(gif).unwrap().into_iter().map(|frame| frame.unwrap().height).collect()
    }

    #[test]
    fn a_frame_has_the_rows_that_changed_and_in_them_only_the_new_pixels() {
        let (width, height) = (VIEWPORT.0.into(), VIEWPORT.1.into());
        let paint = |is_red: fn(u32, u32) -> bool| {
            RgbImage::from_fn(width, height, |x, y| [255 * u8::from(is_red(x, y)), 0, 0].into())
        };
        // The new rows are all alike, but the old ones under them are not.
        let before = paint(|x, y| x < 1 && y == 6);
        let frame = changes(Some(&before), &paint(|x, y| x < 2 && (4..8).contains(&y))).unwrap();
        assert_eq!((frame.top, frame.height), (4, 4));
        assert_eq!(frame.palette.unwrap()[..6], [0, 0, 0, 255, 0, 0]);
        let starts = Vec::from_iter(frame.buffer.chunks(VIEWPORT.0.into()).map(|row| &row[..3]));
        let (both, second) = ([1, 1, UNCHANGED], [UNCHANGED, 1, UNCHANGED]);
        assert_eq!(starts, [both, both, second, both]);
    }

    #[test]
    fn joined_clips_hold_only_what_changed_and_end_at_a_whole_frame_under_the_limit() {
        let clips = [clip_of(&[0, 0, 200]), clip_of(&[100])];
        let whole = join(&clips, usize::MAX).unwrap();
        assert_eq!(heights(&whole), [720, 10, 720]);
        let cut = join(&clips, whole.len()).unwrap();
        assert!(cut.len() < whole.len());
        assert_eq!(heights(&cut), [720, 10]);
    }
}
