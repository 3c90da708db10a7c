//! Lets clap take the choices of the other modules as the values of flags.

use clap::ValueEnum;
use clap::builder::PossibleValue;
use strum::{EnumMessage, VariantArray};

use crate::{container, output, rule, scenario, toolchain, wasm};

macro_rules! value_enums {
    ($($choice:ty),* $(,)?) => {$(
        impl ValueEnum for $choice {
            fn value_variants<'a>() -> &'a [Self] {
                Self::VARIANTS
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(possible_value(self.into(), self))
            }
        }
    )*};
}

value_enums![
    container::EngineKind,
    container::Network,
    container::Pull,
    output::Format,
    output::catalogue::Format,
    rule::Grant,
    rule::Profile,
    scenario::Trace,
    toolchain::Language,
    toolchain::Role,
    wasm::Compiler,
];

/// The variant's comment is its help, which clap wants on one line and without the last stop.
fn possible_value(name: &'static str, variant: &impl EnumMessage) -> PossibleValue {
    let aliases = variant.get_serializations().iter().filter(|&&word| word != name);
    let value = PossibleValue::new(name).aliases(aliases);
    match variant.get_documentation() {
        Some(comment) => value.help(comment.trim_end().trim_end_matches('.').replace('\n', " ")),
        None => value,
    }
}
