//! The file formats that several rule crates read.

mod links;
mod manifest;
mod not_in_git;
pub mod paths;
pub mod requirements;
pub mod settings;
mod unbuilt;
mod words;

pub use a0kit_yaml as yaml;
pub use links::through_link;
pub use manifest::Manifest;
pub use not_in_git::NotInGit;
pub use unbuilt::Unbuilt;
pub use words::mentions;

/// Parsers allocate much, and the default allocator is slow. Every rule crate links this one.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
