//! Enums whose variants users name by a word.

/// Declares an enum that lists its variants, and prints and parses each as a lower-case word.
macro_rules! choice {
    ($(#[$attribute:meta])* $name:ident { $($variants:tt)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
        #[derive(strum::EnumMessage, strum::IntoStaticStr, strum::VariantArray)]
        #[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
        $(#[$attribute])*
        pub enum $name { $($variants)* }
    };
}

pub(crate) use choice;
