use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule, skip};

use super::image::{self, Image};

pub const RULE: Rule = Rule {
    id: "thumbnail/placeholder",
    summary: "The thumbnail does not decode, is under 64 pixels or is one colour",
    explanation: "\
The card then shows a broken image, a smear or a plain square. Replace the file with a real \
picture in PNG, JPEG, GIF or WebP, at least 64 pixels each way.

Of a large picture only as much is decoded as shows that it is real.",
    levels: Levels::all(Level::Warn),
    enforces: &["REQ-DOC-005"],
    bad: &[("webui/thumbnail.gif", "GIF89a")],
    good: &[("webui/thumbnail.gif", TWO_COLOURS)],
    check,
    ..Rule::STATIC
};

/// An example is text, and this GIF of 64 by 64 pixels happens to be valid UTF-8.
const TWO_COLOURS: &str =
    "GIF89a@\0@\0\u{80}\0   ~~~                  ,\0\0\0\0\x03\0\x01\0\0\x02\x02DP\0;";

const SMALLEST_SIDE: u32 = 64;

fn check(repo: &Repo) -> Outcome {
    let Some(path) = super::find(repo)? else { return skip("there is no thumbnail") };
    let inspected = repo.memo_of_file(&path, || repo.bytes(&path).map(|it| image::inspect(&it)));
    let image = match &*inspected {
        Ok(image) => image,
        Err(error) => {
            repo.report(Finding::unreadable(&path, error));
            return Ok(());
        }
    };
    let message = match *image {
        None => "the thumbnail does not decode, so the card shows a broken image".into(),
        Some(Image { width, height, .. }) if width.min(height) < SMALLEST_SIDE => {
            format!("the thumbnail is only {width} by {height} pixels, so the card shows a smear")
        }
        Some(Image { is_plain: true, .. }) => {
            "the thumbnail is one colour, so the card shows nothing".into()
        }
        Some(_) => return Ok(()),
    };
    let help = "replace it with a real picture of about 256 by 256 pixels";
    repo.report(Finding::new(message).in_file(path).help(help));
    Ok(())
}
