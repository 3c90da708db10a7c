//! All that the host knows of Agent Zero: how it boots, where its files are, and its API.
//!
//! An [`Instance`] is A0 in a container, and holds a [`Client`]. A client also works alone, given a
//! URL. Nothing here judges a plugin: an `Err` always means that the engine or A0 broke, and what A0
//! declines to do for a plugin is a [`Refusal`].

pub mod agent;
mod api_state;
mod boot;
mod client;
mod git_remote;
mod hook_exit;
mod instance;
mod isolation;
pub mod layout;
pub mod log;
mod monitor;
mod recreate;
mod sample_data;
mod tracer;

pub use api_state::{ApiState, ListedPlugin};
pub use boot::Boot;
pub use client::{
    Answer, Client, Credentials, Installed, Plugin, Public, Refusal, Request, Response, UserData,
    overlaid,
};
pub use git_remote::GIT_URL;
pub use instance::{Instance, Kept, export_source};
pub use monitor::{Culprit, Frame, Monitor};
pub use recreate::{Crash, Recreated};
pub use sample_data::UserItem;
pub use tracer::{Events, Exception, Leftover, Returned, StackFrame, Tracer};

/// Runs before each page of the web UI loads, so that no first-use dialog covers it.
pub const RETURNING_USER_SCRIPT: &str = include_str!("returning-user.js");

/// Runs there too, and notes which timers could still change the page.
pub const ACTIVITY_SCRIPT: &str = include_str!("activity.js");

/// Has the web UI open the chat with this id.
pub const SHOW_CHAT_SCRIPT: &str = "(id) => { setContext(id); }";

/// Defines `protectUserData`, for the pages of somebody's own A0.
pub const USER_DATA_SCRIPT: &str = include_str!("user-data.js");

/// What the console says when two parts of A0's sidebar load in the wrong order, which happens now
/// and then on a busy machine. Most of the page then stays empty.
pub const LOAD_RACE: &str =
    "Cannot find x-teleport element for selector: \"#sidebar-quick-actions-dropdown-slot-";
