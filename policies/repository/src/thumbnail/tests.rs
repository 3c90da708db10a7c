use a0kit_sdk::testing::Fixture;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::testing::*;

/// A square in each format, whose last row has the grey `last` and all others 40.
fn squares(side: u16, last: u8) -> [Vec<u8>; 4] {
    let (wide, long) = (usize::from(side), u32::from(side));
    let greys = [vec![40; wide * (wide - 1)], vec![last; wide]].concat();
    let [mut png, mut jpeg, mut gif, mut webp] = Default::default();
    let mut writer = png::Encoder::new(&mut png, long, long).write_header().unwrap();
    writer.write_image_data(&greys).unwrap();
    writer.finish().unwrap();
    jpeg_encoder::Encoder::new(&mut jpeg, 80)
        .encode(&greys, side, side, jpeg_encoder::ColorType::Luma)
        .unwrap();
    let palette: Vec<_> = (0..=255).flat_map(|grey| [grey; 3]).collect();
    let frame = gif::Frame::from_indexed_pixels(side, side, greys.clone(), None);
    gif::Encoder::new(&mut gif, side, side, &palette).unwrap().write_frame(&frame).unwrap();
    image_webp::WebPEncoder::new(&mut webp)
        .encode(&greys, long, long, image_webp::ColorType::L8)
        .unwrap();
    [png, jpeg, gif, webp]
}

fn thumbnail(bytes: &[u8]) -> Fixture {
    plugin(&[]).file("webui/thumbnail.png", bytes)
}

#[test]
fn every_format_is_judged_by_its_pixels() {
    let fires = |bytes: &[u8], says| {
        assert_fires(&placeholder::RULE, &thumbnail(bytes), "webui/thumbnail.png", says)
    };
    for real in squares(64, 200) {
        assert_passes(&placeholder::RULE, &thumbnail(&real));
        fires(&real[..real.len() / 2], "does not decode");
    }
    squares(63, 200).iter().for_each(|small| fires(small, "63 by 63"));
    squares(300, 40).iter().for_each(|plain| fires(plain, "one colour"));
    fires(b"\x89PNG\r\n\x1a\n", "does not decode");
}

#[test]
fn a_thumbnail_that_a0_does_not_find_is_pointed_out() {
    let fixture = plugin(&[("webui/Thumbnail.JPG", "")]);
    assert_fires(&missing::RULE, &fixture, "webui/Thumbnail.JPG", "`webui/thumbnail.jpg`");
    assert_skips(&placeholder::RULE, &fixture);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_damaged_picture_is_at_most_one_finding(place: prop::sample::Index, byte: u8) {
        for mut bytes in squares(16, 200) {
            *place.get_mut(&mut bytes) = byte;
            let checked = thumbnail(&bytes).check(&placeholder::RULE);
            prop_assert!(checked.outcome.is_ok() && checked.findings.len() <= 1);
        }
    }
}
