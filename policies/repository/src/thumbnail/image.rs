//! As much decoding as tells a real picture from a stand-in.

use std::io::Cursor;

/// Up to this size a picture is always decoded.
const SMALL: u64 = 256 * 256;
/// Above this size none is decoded whole, to bound the memory.
const HUGE: u64 = 2048 * 2048;
/// How far lossy compression moves a channel of a plain picture.
const COMPRESSION_TOLERANCE: u8 = 3;

pub struct Image {
    pub width: u32,
    pub height: u32,
    /// Whether it is one colour.
    pub is_plain: bool,
}

/// None if it does not decode. Like a browser, this goes by the content and not by the name.
pub fn inspect(bytes: &[u8]) -> Option<Image> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => png(bytes),
        [0xff, 0xd8, ..] => jpeg(bytes),
        [b'G', b'I', b'F', ..] => gif(bytes),
        [b'R', b'I', b'F', b'F', ..] => webp(bytes),
        _ => None,
    }
}

/// Compares pixels with the first one.
#[derive(Default)]
struct Colour(Option<Vec<u8>>);

impl Colour {
    /// Two or four channels end in alpha, and all that is transparent looks the same.
    fn fills(&mut self, pixels: &[u8], channels: usize) -> bool {
        let is_clear = |pixel: &[u8]| channels.is_multiple_of(2) && pixel.last() == Some(&0);
        pixels.chunks_exact(channels).all(|pixel| {
            let first = self.0.get_or_insert_with(|| pixel.to_vec());
            first.iter().zip(pixel).all(|(a, b)| a.abs_diff(*b) <= COMPRESSION_TOLERANCE)
                || is_clear(first) && is_clear(pixel)
        })
    }
}

/// For formats that are decoded whole. One colour takes far less than a bit per pixel, so a large
/// picture that takes more is real.
fn decode_if_small(
    bytes: &[u8],
    (width, height): (u32, u32),
    decode: impl FnOnce() -> Option<Vec<u8>>,
) -> Option<Image> {
    let area = u64::from(width) * u64::from(height);
    if area == 0 || area > HUGE || area > SMALL && bytes.len() as u64 * 8 > area {
        return Some(Image { width, height, is_plain: false });
    }
    let pixels = decode()?;
    let channels = (pixels.len() / usize::try_from(area).ok()?).max(1);
    Some(Image { width, height, is_plain: Colour::default().fills(&pixels, channels) })
}

fn png(bytes: &[u8]) -> Option<Image> {
    // Decoding stops at the second colour, so a cut-off file is told by its missing last chunk.
    bytes.windows(4).rposition(|name| name == b"IEND")?;
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let mut reader = decoder.read_info().ok()?;
    let ((width, height), channels) =
        (reader.info().size(), reader.output_color_type().0.samples());
    let (mut colour, mut is_plain, mut seen) = (Colour::default(), true, 0);
    while is_plain
        && seen <= HUGE
        && let Some(row) = reader.next_row().ok()?
    {
        is_plain = colour.fills(row.data(), channels);
        seen += (row.data().len() / channels) as u64;
    }
    Some(Image { width, height, is_plain: is_plain && seen <= HUGE })
}

fn jpeg(bytes: &[u8]) -> Option<Image> {
    bytes.windows(2).rposition(|marker| marker == [0xff, 0xd9])?;
    let mut decoder = jpeg_decoder::Decoder::new(bytes);
    decoder.read_info().ok()?;
    let info = decoder.info()?;
    decode_if_small(bytes, (info.width.into(), info.height.into()), || decoder.decode().ok())
}

fn gif(bytes: &[u8]) -> Option<Image> {
    let mut decoder = gif::Decoder::new(bytes).ok()?;
    let (width, height) = (decoder.width().into(), decoder.height().into());
    let first = decoder.read_next_frame().ok()??;
    let is_plain = first.buffer.windows(2).all(|pair| pair[0] == pair[1]);
    // An animation may fade in from one colour.
    let is_plain = is_plain && !matches!(decoder.next_frame_info(), Ok(Some(_)));
    Some(Image { width, height, is_plain })
}

fn webp(bytes: &[u8]) -> Option<Image> {
    let declared = u32::from_le_bytes(*bytes.get(4..)?.first_chunk()?);
    bytes.get(usize::try_from(declared).ok()?)?;
    let mut decoder = image_webp::WebPDecoder::new(Cursor::new(bytes)).ok()?;
    let (width, height) = decoder.dimensions();
    if decoder.is_animated() {
        return Some(Image { width, height, is_plain: false });
    }
    decode_if_small(bytes, (width, height), || {
        let mut pixels = vec![0; decoder.output_buffer_size()?];
        decoder.read_image(&mut pixels).ok().map(|()| pixels)
    })
}
