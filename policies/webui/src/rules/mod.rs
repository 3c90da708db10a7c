//! One folder for each family, one file for each rule.

pub mod security {
    pub mod unsafe_html;
}

pub mod webui {
    pub mod missing_await;
    pub mod plain_http;
    pub mod syntax;
    pub mod unknown_endpoint;
    pub mod unknown_member;
    pub mod unknown_name;
    pub mod unknown_setting;
    pub mod unknown_store;
    pub mod unresolved_import;
}

/// The manifest of the examples.
const MANIFEST: (&str, &str) = ("plugin.yaml", "name: demo\n");
