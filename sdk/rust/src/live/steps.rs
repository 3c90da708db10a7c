//! Gherkin steps, built to `tests/e2e/steps/<name>.wasm`.
//!
//! ```no_run
//! use a0kit_sdk::live::steps::{Definition, Step};
//! use a0kit_sdk::live::{Result, browser};
//!
//! fn is_greeted(step: &Step) -> Result {
//!     browser::css(".greeting").expect_text(step.argument(0)?)
//! }
//!
//! a0kit_sdk::export_steps!(&[Definition::new("{string} is greeted", is_greeted)]);
//! # fn main() {}
//! ```
//!
//! Each scenario gets a fresh instance, so its steps may share state through a `thread_local!`.

use std::str::FromStr;

use bindings::exports::a0kit::hook::steps;
pub use bindings::exports::a0kit::hook::steps::{Step, StepKind};

use super::{Failure, Result, Value, demand_all_read};

#[doc(hidden)]
pub mod bindings {
    wit_bindgen::generate!({
        path: "wit/hook",
        inline: "
            package a0kit:sdk;

            world steps-export {
                export a0kit:hook/steps@0.1.1;
            }
        ",
        generate_all,
        additional_derives: [PartialEq, Eq],
        pub_export_macro: true,
        export_macro_name: "export_step_library",
    });
}

#[derive(Clone, Copy)]
pub struct Definition {
    /// A Cucumber expression, or a regular expression if it starts with `^`.
    pub pattern: &'static str,
    /// One line for `a0kit steps`.
    pub summary: &'static str,
    pub run: fn(&Step) -> Result,
}

impl Definition {
    pub const fn new(pattern: &'static str, run: fn(&Step) -> Result) -> Self {
        Self { pattern, summary: "", run }
    }

    pub const fn summary(self, summary: &'static str) -> Self {
        Self { summary, ..self }
    }
}

impl Step {
    /// The text of a parameter, counted from 0.
    pub fn argument(&self, index: usize) -> Result<&str> {
        let argument = self.arguments.get(index).map(String::as_str);
        argument
            .ok_or_else(|| Failure::Failed(format!("the step's pattern has no parameter {index}")))
    }

    /// A parameter such as `{int}`, as a value.
    pub fn parse<T: FromStr>(&self, index: usize) -> Result<T> {
        let text = self.argument(index)?;
        text.parse()
            .map_err(|_| Failure::mismatch("the step's argument", std::any::type_name::<T>(), text))
    }
}

/// Whether the scenario has no further step of this component.
pub fn is_last() -> bool {
    let options = crate::component::with_repo(|repo| repo.options::<Value>());
    !options.is_ok_and(|options| options["more_steps"] == true)
}

/// Makes this crate a component with these steps, a `&[Definition]`. It may export rules as well.
#[macro_export]
macro_rules! export_steps {
    ($definitions:expr) => {
        const _: () = {
            use $crate::live::steps::bindings::exports::a0kit::hook::steps as exported;

            pub struct Component;

            impl exported::Guest for Component {
                fn definitions() -> Vec<exported::Definition> {
                    $definitions.iter().map($crate::live::steps::describe).collect()
                }

                fn run(
                    index: u32,
                    step: exported::Step,
                ) -> ::core::result::Result<(), exported::Failure> {
                    $crate::live::steps::run($definitions, index, &step)
                }
            }

            #[cfg(target_family = "wasm")]
            $crate::live::steps::bindings::export_step_library!(
                Component with_types_in $crate::live::steps::bindings
            );
            #[cfg(not(target_family = "wasm"))]
            let _ = Component;
        };
    };
}

#[doc(hidden)]
pub fn describe(definition: &Definition) -> steps::Definition {
    steps::Definition { pattern: definition.pattern.into(), summary: definition.summary.into() }
}

#[doc(hidden)]
pub fn run(definitions: &[Definition], index: u32, step: &Step) -> Result<(), steps::Failure> {
    let Some(definition) = definitions.get(index as usize) else {
        return Err(steps::Failure::Other(format!("this component has no step {index}")));
    };
    let run = |_: &crate::Repo| {
        (definition.run)(step)?;
        // A later step of the scenario may still read what this one has run.
        if is_last() { demand_all_read() } else { Ok(()) }
    };
    // That also sets the hook which reports a panic.
    crate::component::with_repo(run).map_err(|failure| match failure {
        Failure::Failed(why) => steps::Failure::Failed(why),
        Failure::Skipped(why) => steps::Failure::Skipped(why),
        Failure::Other(why) => steps::Failure::Other(why),
    })
}
