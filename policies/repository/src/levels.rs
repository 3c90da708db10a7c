//! The levels that rules of several families share.

use a0kit_sdk::{Level, Levels};

/// The standard's house style: reported under `devkit`, and no concern of other plugins.
pub const HOUSE_STYLE: Levels = Levels::new(Level::Off, Level::Warn);
