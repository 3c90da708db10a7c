//! Text as people save it, and names as they mistype them.

mod decode;
mod suggest;

pub use decode::{BOM, NotUtf8, decode};
pub use suggest::{is_typo, nearest};
