//! The SDK cannot depend on a crate of a0kit's, so its fixture decodes text by itself.

use a0kit_sdk::ReadError;
use a0kit_sdk::testing::Fixture;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const PIECES: &[&[u8]] = &[b"\xef\xbb\xbf", b"\r", b"\n", b"a", b"\xc3\xa9", b"\xe9"];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn the_fixture_decodes_as_the_host_does(pieces in prop::collection::vec(select(PIECES), 0..6)) {
        let bytes = pieces.concat();
        let read = Fixture::new().file("f", &bytes).repo().text("f");
        let decoded = a0kit_text::decode(bytes);
        prop_assert_eq!(read, decoded.map_err(|bad| ReadError::NotUtf8((bad.line, bad.column))));
    }
}
