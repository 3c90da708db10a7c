//! One folder for each family, one file for each rule.

use a0kit_sdk::Rule;

pub mod extension {
    pub mod async_at_sync_point;
    pub mod no_class;
    pub mod shadows_builtin;
    pub mod unknown_point;
}

pub mod layout {
    pub mod nothing_loadable;
    pub mod setup_never_run;
}

pub mod python {
    pub mod hidden_install_failure;
    pub mod loopback_url;
    pub mod syntax;
    pub mod undeclared_dependency;
    pub mod undeclared_port;
    pub mod unknown_attribute;
    pub mod unknown_hook;
    pub mod unresolved_import;
    pub mod wrong_own_name;
}

pub mod security {
    pub mod open_handler;
}

pub mod tool {
    pub mod undescribed;
}

pub const ALL: &[Rule] = &[
    layout::nothing_loadable::RULE,
    layout::setup_never_run::RULE,
    python::syntax::RULE,
    python::unresolved_import::RULE,
    python::unknown_attribute::RULE,
    python::wrong_own_name::RULE,
    python::undeclared_dependency::RULE,
    python::unknown_hook::RULE,
    python::hidden_install_failure::RULE,
    python::undeclared_port::RULE,
    python::loopback_url::RULE,
    security::open_handler::RULE,
    extension::unknown_point::RULE,
    extension::no_class::RULE,
    extension::async_at_sync_point::RULE,
    extension::shadows_builtin::RULE,
    tool::undescribed::RULE,
];

/// The manifest of the examples.
const MANIFEST: (&str, &str) = ("plugin.yaml", "name: demo\n");
