//! What A0 passes to extensions and hooks.

use python::ast::Keyword;
use python::{Call, Module};

use crate::table::Facts;

pub(crate) fn extract(module: &Module, facts: &mut Facts) {
    for call in &module.calls {
        if let Some(point) = module.called_point(call) {
            facts.add("point-call", point.name, keywords(call, &["extension_point", "agent"]));
        } else if call.name.starts_with("call_extensions_") && is_in_decorator(module, call) {
            facts.add("point-call", "_functions", keywords(call, &["extension_point", "agent"]));
        } else if let Some(hook) = module.called_hook(call) {
            let others = keywords(call, &["plugin_name", "hook_name", "default"]);
            facts.add("hook-call", hook, format!("default= {others}").trim_end());
        }
    }
}

/// The decorator calls the points around every function that has it.
fn is_in_decorator(module: &Module, call: &Call) -> bool {
    let around = module.scopes[call.site.scope].parent;
    module.definitions(Module::TOP, "extensible").any(|decorator| Some(decorator) == around)
}

/// The keywords of a call as `name=` or `**`, less those that the callee keeps for itself.
pub(crate) fn keywords(call: &Call, kept: &[&str]) -> String {
    let word = |keyword: &Keyword| match &keyword.arg {
        Some(name) => (!kept.contains(&name.as_str())).then(|| format!("{name}=")),
        None => Some("**".to_owned()),
    };
    call.node.arguments.keywords.iter().filter_map(word).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use crate::tests::facts;

    #[test]
    fn each_way_of_calling_a_point_or_a_hook_is_a_fact() {
        let code = "call_extensions_sync('a', agent=self, x=1)\ncall_extensions_sync('a', self, **y)\n\
            call_extensions_sync(name, z=1)\ncall_plugin_hook(name, 'save', settings=it)\n\
            def extensible(f):\n  def run(): call_extensions_sync(start, agent=it, data=data)";
        let files = [("agent.py", code)];
        assert_eq!(facts("point-call", &files), ["_functions data=", "a **", "a x="]);
        assert_eq!(facts("hook-call", &files), ["save default= settings="]);
    }
}
