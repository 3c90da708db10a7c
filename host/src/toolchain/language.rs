//! What a guest is written in, and what it is for.

use crate::util::choice::choice;

choice! {
    Language {
        Rust,
        #[strum(to_string = "python", serialize = "py")]
        Python,
        #[strum(to_string = "js", serialize = "javascript")]
        Js,
        Go,
        C,
    }
}

impl Language {
    /// The language of a source file.
    pub fn of(path: &str) -> Option<Self> {
        match path.rsplit_once('.')?.1 {
            "rs" => Some(Self::Rust),
            "py" => Some(Self::Python),
            "js" | "ts" if !path.ends_with(".d.ts") => Some(Self::Js),
            "go" => Some(Self::Go),
            "c" => Some(Self::C),
            _ => None,
        }
    }
}

choice! {
    Role {
        Policy,
        Hook,
        Steps,
    }
}

impl Role {
    /// The stem of a project's main file.
    pub fn name(self) -> &'static str {
        self.into()
    }
}
