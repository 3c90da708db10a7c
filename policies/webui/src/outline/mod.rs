//! What one web file defines, loads and uses.

mod accesses;
mod definitions;
mod promises;
mod references;
mod stores;

use a0kit_sdk::Finding;
pub(crate) use accesses::{Access, Root, Step, Use};
pub use definitions::{Definitions, Export};
pub(crate) use promises::{Callee, ResultUse};
pub(crate) use references::{Reference, References, Usage};
pub use stores::ANY;

use crate::Document;

#[derive(Default)]
pub struct Outline {
    pub defines: Definitions,
    pub(crate) refers: References,
    pub(crate) accesses: Vec<Access>,
    pub(crate) result_uses: Vec<ResultUse>,
    /// Why some of the file could not be understood.
    pub(crate) faults: Vec<Finding>,
}

impl Outline {
    pub fn of(document: &Document) -> Self {
        let mut outline = Self::default();
        for tag in &document.tags {
            outline.defines.read_tag(tag);
            outline.refers.read_tag(tag);
        }
        let gate = gate(document);
        document.visit(&mut |code| match code {
            Ok(code) => {
                let stores = stores::Stores::new(code);
                outline.defines.read(code, &stores);
                outline.refers.read(code);
                outline.result_uses.extend(promises::read(code));
                let is_gate = gate == Some(code.position.span.start);
                outline.accesses.extend(accesses::read(code, &stores, is_gate));
            }
            Err(fault) => outline.faults.push(fault),
        });
        outline.accesses.sort_by_key(|access| access.steps[0].span.start);
        outline.accesses.iter().for_each(|access| outline.defines.note(access));
        outline
    }

    /// Whether nothing in the file has escaped notice.
    pub fn is_complete(&self) -> bool {
        self.faults.is_empty()
    }
}

/// Where the `x-if` stands that all else on a page depends on, if there is one.
fn gate(document: &Document) -> Option<usize> {
    let mut outer =
        document.directives().filter(|(tag, _, it)| !tag.is_in_template && it.name != "data");
    match (outer.next()?, outer.next()) {
        ((_, attribute, directive), None) if directive.name == "if" => Some(attribute.span.start),
        _ => None,
    }
}
