//! Sets of A0's releases.

use std::cmp::Ordering;
use std::ops::{BitAnd, BitOr, Not};

/// A fixed size keeps a set `Copy`. This one holds twenty years of weekly releases.
const WORDS: usize = 16;

/// A set of the known releases, each by its index in [`crate::A0::releases`]. Of two sets, the one
/// with the newer release is the greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Releases([u64; WORDS]);

impl Releases {
    pub const NONE: Self = Self([0; WORDS]);
    pub const ALL: Self = Self([u64::MAX; WORDS]);

    /// From the words of a bit set, the lowest first.
    pub(crate) fn from_words(words: &[u64]) -> Self {
        assert!(words.len() <= WORDS, "this component needs a later SDK for so many releases");
        Self(std::array::from_fn(|at| words.get(at).copied().unwrap_or_default()))
    }

    pub fn contains(self, index: usize) -> bool {
        self.0.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    /// Whether it has each of the `count` oldest releases.
    pub fn has_first(self, count: usize) -> bool {
        let (whole, rest) = self.0.split_at(self.0.iter().take_while(|it| !**it == 0).count());
        whole.len() * 64 + rest.first().map_or(0, |it| it.trailing_ones() as usize) >= count
    }
}

/// Bit `n` stands for the `n`th release.
impl From<u64> for Releases {
    fn from(bits: u64) -> Self {
        Self::from_words(&[bits])
    }
}

impl FromIterator<usize> for Releases {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        let mut set = Self::NONE;
        indices.into_iter().for_each(|index| set.0[index / 64] |= 1 << (index % 64));
        set
    }
}

impl BitOr for Releases {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] | other.0[at]))
    }
}

impl BitAnd for Releases {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] & other.0[at]))
    }
}

impl Not for Releases {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(u64::not))
    }
}

impl Ord for Releases {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.iter().rev().cmp(other.0.iter().rev())
    }
}

impl PartialOrd for Releases {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_reaches_past_one_word() {
        let (old, new) = (Releases::from_iter(0..70), Releases::from_iter([70, 130]));
        assert!(old.has_first(70) && !old.has_first(71) && (old | new).has_first(71));
        assert!(new.contains(130) && !new.contains(2) && (old & new).is_empty());
        assert!(new > old && Releases::ALL.has_first(1000));
        assert_eq!((old | new) & !old, new);
    }
}
