//! The order of A0's releases, and sets of them.

use std::fmt;

/// `v2.10` as numbers, which order releases as their names do not.
pub(crate) fn release_number(name: &str) -> Option<[u32; 3]> {
    let parts = name.trim_start_matches(['v', 'V']).split('.').map(|part| part.parse().ok());
    match parts.collect::<Option<Vec<_>>>()?[..] {
        [major, minor] => Some([major, minor, 0]),
        [major, minor, patch] => Some([major, minor, patch]),
        _ => None,
    }
}

/// A set of a table's releases, by their indices. Bit `n % 64` of word `n / 64` stands for the
/// `n`th. In the table it is one hexadecimal number.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Mask(pub Vec<u64>);

impl Mask {
    pub(super) fn parse(hex: &str) -> Option<Self> {
        let word = |digits| u64::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
        hex.as_bytes().rchunks(16).map(word).collect::<Option<_>>().map(Self)
    }

    pub(super) fn contains(&self, index: usize) -> bool {
        self.0.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    pub(super) fn insert(&mut self, index: usize) {
        self.0.resize(self.0.len().max(index / 64 + 1), 0);
        self.0[index / 64] |= 1 << (index % 64);
    }

    /// The mask in which bit `n` stands for the release `indices[n]`. There are at most 64.
    pub(crate) fn select(&self, indices: &[usize]) -> u64 {
        indices.iter().rfold(0, |bits, &index| bits << 1 | u64::from(self.contains(index)))
    }
}

impl fmt::Display for Mask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words = self.0.iter().rev();
        write!(f, "{:x}", words.next().unwrap_or(&0))?;
        words.try_for_each(|word| write!(f, "{word:016x}"))
    }
}
