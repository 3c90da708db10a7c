//! One problem as rustc would print it.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::problem::Problem;
use crate::report::Status;
use crate::util::escape::{inline, plain};

/// The renderer shortens a long line only as far as it is not underlined.
const UNDERLINE_BYTES: usize = 100;

pub(super) fn render(problem: &Problem) -> String {
    let level = if problem.status == Status::Warn { Level::WARNING } else { Level::ERROR };
    let mut title = level.primary_title(inline(&problem.title));
    if let Some(rule) = &problem.rule {
        title = title.id(inline(rule));
    }
    let mut group = Group::with_title(title);
    let place = inline(&problem.place.to_string());
    let mut place_in_excerpt = None;
    match (&problem.place.path, problem.place.line, problem.excerpt()) {
        (Some(path), Some(line), Some((text, meant))) => {
            let (path, column) = (inline(path), text[..meant.start].chars().count() + 1);
            place_in_excerpt = Some(format!("{path}:{line}:{column}"));
            let meant =
                meant.start..meant.end.min(text.floor_char_boundary(meant.start + UNDERLINE_BYTES));
            let snippet = Snippet::source(text).path(path).line_start(line as usize);
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(meant)));
        }
        (Some(_), ..) => group = group.element(Origin::path(&place)),
        (None, ..) => {}
    }
    let detail = problem.detail.iter().map(|text| Level::NOTE.no_name().message(plain(text)));
    let remarks = problem.remarks().into_iter();
    let remarks = remarks.map(|(label, text)| Level::NOTE.with_name(label).message(plain(&text)));
    let rendered = Renderer::styled().render(&[group.elements(detail.chain(remarks))]);
    match place_in_excerpt {
        // The renderer counts columns in the excerpt, which may be cut out of a longer line.
        Some(counted) => rendered.replacen(&counted, &place, 1),
        // Without line numbers it leaves no gutter.
        None => rendered.replace('\n', "\n "),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::error::Error;
    use crate::place::{Excerpt, Place};

    fn number() -> impl Strategy<Value = u32> {
        prop_oneof![0..4u32, 0..400u32, Just(u32::MAX)]
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        /// A stored report may hold any numbers.
        #[test]
        fn any_place_is_named_as_recorded(
            text in "( {0,200}[a語𝄞\t\n\r\u{301}\u{200d}#\\[ ]{0,320})?",
            (line, column, end, first) in (number(), number(), number(), number()),
        ) {
            let excerpt = Some(Excerpt { text, column: first });
            let place = Place { end_column: Some(end), excerpt, ..Place::position("f", line, column) };
            let rendered = render(&Problem::of_error(&Error::usage("wrong").at(place.clone())));
            let rendered = anstream::adapter::strip_str(&rendered).to_string();
            prop_assert!(rendered.contains(&format!("--> {place}\n")), "{}", rendered);
        }
    }
}
