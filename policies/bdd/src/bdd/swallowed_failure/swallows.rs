//! Which of the places in a script's outline lose a failure.

use a0kit_sdk::Finding;
use oxc_ast::ast::Program;
use oxc_span::Span;

use super::outline::{Callback, Chain, Outline};

/// The parts of an `expect` chain that make it asynchronous: Playwright's retrying matchers.
const ASYNCHRONOUS: &str = "poll rejects resolves toBeAttached toBeChecked toBeDisabled \
    toBeEditable toBeEmpty toBeEnabled toBeFocused toBeHidden toBeInViewport toBeOK toBeVisible \
    toContainClass toContainText toHaveAccessibleDescription toHaveAccessibleName toHaveAttribute \
    toHaveClass toHaveCount toHaveCSS toHaveId toHaveJSProperty toHaveRole toHaveScreenshot \
    toHaveText toHaveTitle toHaveURL toHaveValue toHaveValues toMatchAriaSnapshot toPass";

pub(super) fn find(path: &str, program: &Program) -> Vec<Finding> {
    let outline = Outline::of(program);
    let mut faults: Vec<(Span, Finding)> = Vec::new();
    let fault = |what: &str, help: &str| {
        Finding::new(format!("{what}, so the scenario passes anyway")).help(help)
    };
    for handler in outline.handlers.iter().filter(|handler| !outline.can_fail(&handler.callback)) {
        let finding = fault(
            "this catches a failure and goes on",
            "let it fail: remove the handler, or throw again",
        );
        let body = outline.body(&handler.callback).unwrap_or_default();
        faults.push(match outline.assignments.range(body.start..body.end).next() {
            Some(_) => {
                (handler.place, finding.lower("it keeps something, which a later step may check"))
            }
            None => (handler.place, finding),
        });
    }
    for &span in &outline.returns_in_finally {
        faults.push((
            span,
            fault("a `return` in `finally` discards the failure", "return after the block"),
        ));
    }
    for &span in &outline.skips {
        faults.push((
            span,
            fault(
                "this step takes its scenario out of the run",
                "tag the scenario `@skip`, with a reason",
            ),
        ));
    }
    for (Chain { span, names }, is_awaited) in &outline.dropped {
        let is_asynchronous =
            || names.iter().any(|name| ASYNCHRONOUS.split(' ').any(|known| known == name));
        if names == &["Promise", "allSettled"] {
            faults.push((
                *span,
                fault(
                    "`allSettled` hides failures and nothing reads its result",
                    "use `Promise.all`",
                ),
            ));
        } else if !is_awaited
            && names.first().is_some_and(|root| root == "expect")
            && is_asynchronous()
        {
            faults.push((
                *span,
                fault("the step ends before this assertion does", "put `await` before it"),
            ));
        }
    }
    let in_page: Vec<_> =
        outline.in_page.iter().filter_map(|callback| outline.body(callback)).collect();
    faults.retain(|(span, _)| !in_page.iter().any(|function| function.contains_inclusive(*span)));
    faults.sort_by_key(|(span, _)| span.start);
    faults
        .into_iter()
        .map(|(span, finding)| finding.span(path, span.start as usize..span.end as usize))
        .collect()
}

impl Outline {
    fn body(&self, callback: &Callback) -> Option<Span> {
        match callback {
            Callback::Inline(span) => Some(*span),
            Callback::Named(name) => self.functions.get(name).copied(),
        }
    }

    /// Whether it throws or asserts, itself or in a function of this file that it calls.
    fn can_fail(&self, callback: &Callback) -> bool {
        let fails = |body: &Span| self.failures.range(body.start..body.end).next().is_some();
        let Some(body) = self.body(callback) else {
            return matches!(callback, Callback::Named(name) if name == "reject");
        };
        let mut called =
            self.calls.range(body.start..body.end).filter_map(|(_, name)| self.functions.get(name));
        fails(&body) || called.any(fails)
    }
}
