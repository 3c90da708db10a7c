//! Forms and texts.

use a0kit_sdk::live::browser::{field, text};
use a0kit_sdk::live::steps::Step;
use a0kit_sdk::live::{Failure, Result, expect};

pub fn fill(step: &Step) -> Result {
    field(step.argument(1)?).fill(step.argument(0)?)
}

pub fn fill_table(step: &Step) -> Result {
    expect(!step.table.is_empty(), "a table of labels and values under the step")?;
    step.table.iter().try_for_each(|row| match &row[..] {
        [label, value] => field(label).fill(value),
        _ => {
            Err(Failure::mismatch("the table", "a label and a value in each row", row.join(" | ")))
        }
    })
}

pub fn tick(step: &Step, ticked: bool) -> Result {
    let checkbox = field(step.argument(0)?);
    if checkbox.is_checked()? != ticked {
        checkbox.click()?;
    }
    checkbox.expect_checked(ticked)
}

pub fn see_all(step: &Step) -> Result {
    texts_under(step)?.into_iter().try_for_each(|it| text(it).expect_visible())
}

/// Each line of its doc string, and each cell of its table.
pub fn texts_under(step: &Step) -> Result<Vec<&str>> {
    let lines = step.doc_string.iter().flat_map(|doc| doc.lines());
    let mut texts: Vec<_> = lines.chain(step.table.iter().flatten().map(String::as_str)).collect();
    texts.retain(|it| !it.trim().is_empty());
    expect(!texts.is_empty(), "a doc string or a table under the step")?;
    Ok(texts)
}
