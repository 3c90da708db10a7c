//! Keeps secrets out of all that a0kit prints or saves.
//!
//! A secret is masked wherever it stands once a0kit has learnt its value, and in any case where
//! its shape or the name beside it gives it away. What is learnt holds for the whole process, as
//! its terminal does. Text is masked on its way out, so no verdict depends on what is known.

mod encodings;
mod file;
mod json;
mod known;
mod names;
mod patterns;
mod stream;
mod text;

pub(crate) use file::mask_file;
pub(crate) use json::{learn_json, learn_settings, mask_json};
pub(crate) use known::{add, add_quoted, values};
pub(crate) use stream::maskable_end;
pub(crate) use text::{learn_config, learn_source, learn_variable, mask};
