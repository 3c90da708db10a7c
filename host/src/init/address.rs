//! The words with which a file names a0kit, such as `acme/a0kit/.github/workflows/fleet.yml@v1`.

use std::ops::Range;

use super::home::Home;

pub(super) struct Address {
    pub range: Range<usize>,
    pub home: Home,
    /// What stands between the two parts of the home, such as `/.github/workflows/fleet.yml@`.
    infix: String,
}

impl Address {
    /// The first with this infix.
    pub(super) fn find(text: &str, infix: &str) -> Option<Self> {
        words(text).find_map(|(range, word)| {
            let (repository, reference) = word.split_once(infix)?;
            Some(Self::new(range, repository, infix, reference))
        })
    }

    /// Each use of the action or of a shared workflow of this repository.
    pub(super) fn all_of(text: &str, repository: &str) -> Vec<Self> {
        let address = |(range, word): (_, &str)| {
            let (path, reference) = word.strip_prefix(repository)?.split_once('@')?;
            let is_ours = path.is_empty() || path.starts_with('/');
            is_ours.then(|| Self::new(range, repository, &format!("{path}@"), reference))
        };
        words(text).filter_map(address).collect()
    }

    fn new(range: Range<usize>, repository: &str, infix: &str, reference: &str) -> Self {
        let home = Home { repository: repository.into(), reference: reference.into() };
        Self { range, home, infix: infix.into() }
    }

    /// The word for the same thing in another home.
    pub(super) fn at(&self, Home { repository, reference }: &Home) -> String {
        format!("{repository}{}{reference}", self.infix)
    }
}

/// The words of YAML or JSON that stand in no comment.
fn words(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let is_gap = |c: char| c.is_whitespace() || "\"',{}".contains(c);
    let is_code = |word: &&str| !word.starts_with('#') && !word.starts_with("//");
    let words = text.lines().flat_map(move |line| line.split(is_gap).take_while(is_code));
    words.map(|word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        (start..start + word.len(), word)
    })
}
