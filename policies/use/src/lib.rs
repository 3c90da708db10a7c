//! Rules that use a plugin as its users would: they chat, call its tools and ask its handlers.

mod cause;
mod examples;
mod findings;
mod input;
mod rules;
mod session;
mod source;
#[cfg(test)]
mod tests;
mod tools;
mod turn;
mod waiting;

const RULES: &[a0kit_sdk::Rule] = &[rules::turn::RULE, rules::tool::RULE, rules::handler::RULE];

a0kit_sdk::export_policy!(RULES);
