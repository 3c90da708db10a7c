//! One folder for each family, one file for each rule.

use a0kit_sdk::Rule;

mod async_fixes;

use async_fixes::{with_async, without_async};

pub mod api {
    pub mod no_class;
}

pub mod config {
    pub mod unknown_key;
    pub mod unused_key;
}

pub mod extension {
    pub mod async_at_sync_point;
    pub mod colon_in_tool_name;
    pub mod no_class;
    pub mod shadows_builtin;
    pub mod unknown_point;
}

pub mod layout {
    pub mod misnamed;
    pub mod nothing_loadable;
    pub mod outside_plugin;
    pub mod setup_never_run;
}

pub mod loader {
    pub mod async_mismatch;
    pub mod missing_method;
    pub mod wrong_class;
    pub mod wrong_parameters;
    pub mod wrong_result;
}

pub mod prompt {
    pub mod missing;
    pub mod unknown_argument;
    pub mod unknown_tool;
}

pub mod python {
    pub mod bypassed_method;
    pub mod hidden_install_failure;
    pub mod loopback_url;
    pub mod missing_program;
    pub mod syntax;
    pub mod unawaited_coroutine;
    pub mod undeclared_dependency;
    pub mod undeclared_port;
    pub mod undefined_name;
    pub mod unknown_attribute;
    pub mod unknown_hook;
    pub mod unresolved_import;
    pub mod unsupported_operation;
    pub mod wrong_argument_type;
    pub mod wrong_arguments;
    pub mod wrong_own_name;
}

pub mod security {
    pub mod open_handler;
}

pub mod skill {
    pub mod invalid;
}

pub mod tool {
    pub mod method_always_none;
    pub mod no_class;
    pub mod undescribed;
}

pub const ALL: &[Rule] = &[
    layout::nothing_loadable::RULE,
    layout::setup_never_run::RULE,
    layout::misnamed::RULE,
    layout::outside_plugin::RULE,
    python::syntax::RULE,
    python::unresolved_import::RULE,
    python::undefined_name::RULE,
    python::unknown_attribute::RULE,
    python::wrong_arguments::RULE,
    python::wrong_argument_type::RULE,
    python::unawaited_coroutine::RULE,
    python::unsupported_operation::RULE,
    python::bypassed_method::RULE,
    python::wrong_own_name::RULE,
    python::undeclared_dependency::RULE,
    python::unknown_hook::RULE,
    python::hidden_install_failure::RULE,
    python::missing_program::RULE,
    python::undeclared_port::RULE,
    python::loopback_url::RULE,
    security::open_handler::RULE,
    extension::unknown_point::RULE,
    extension::no_class::RULE,
    extension::async_at_sync_point::RULE,
    extension::colon_in_tool_name::RULE,
    extension::shadows_builtin::RULE,
    tool::method_always_none::RULE,
    tool::undescribed::RULE,
    tool::no_class::RULE,
    api::no_class::RULE,
    loader::wrong_class::RULE,
    loader::missing_method::RULE,
    loader::async_mismatch::RULE,
    loader::wrong_parameters::RULE,
    loader::wrong_result::RULE,
    prompt::missing::RULE,
    prompt::unknown_tool::RULE,
    prompt::unknown_argument::RULE,
    config::unknown_key::RULE,
    config::unused_key::RULE,
    skill::invalid::RULE,
];

/// The manifest of the examples.
const MANIFEST: (&str, &str) = ("plugin.yaml", "name: demo\n");

/// A sound tool.
const TOOL: (&str, &str) = (
    "tools/greet.py",
    "from helpers.tool import Response, Tool\n\nclass Greet(Tool):\n    async def execute(self, **kwargs):\n        return Response(message=\"Hello\", break_loop=False)\n",
);

/// A sound API handler.
const HANDLER: (&str, &str) = (
    "api/ping.py",
    "from helpers.api import ApiHandler\n\nclass Ping(ApiHandler):\n    async def process(self, input, request):\n        return {}\n",
);

/// Code that reads the setting `greeting`.
const SETTINGS_READER: (&str, &str) = (
    "helpers/words.py",
    "from helpers import plugins\n\ndef greeting():\n    return plugins.get_plugin_config(\"demo\")[\"greeting\"]\n",
);
