//! A0's HTTP API, as a logged-in user.

mod http;
mod message;
mod plugins;
mod saved_files;
mod session;
mod user_data;
mod user_values;
mod visit;

pub use self::http::Client;
pub use self::message::{Answer, Refusal, Request, Response};
pub use self::plugins::{Installed, Plugin, overlaid};
pub use self::session::Credentials;
pub use self::user_data::UserData;
pub use self::user_values::Public;
