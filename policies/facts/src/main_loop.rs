//! The methods that an agent's main loop calls. A plugin that wraps another is not on its way.

use std::collections::BTreeSet;

use python::{Module, ModuleName, ScopeId, ScopeKind, Source, join};

use crate::table::Facts;

pub(crate) fn extract(sources: &[(ModuleName, Source)], facts: &mut Facts) -> Option<()> {
    let module = |name: &str| Some(sources.iter().find(|it| it.0.dotted == name)?.1.module());
    let (agent, models) = (module("agent")?, module("models"));
    let class = agent.definitions(Module::TOP, "Agent").last()?;
    let (mut pending, mut reached) = (vec!["monologue"], BTreeSet::new());
    while let Some(name) = pending.pop() {
        let Some(method) = agent.definitions(class, name).last() else { continue };
        if !reached.insert(name) {
            continue;
        }
        facts.add("loop-call", join("agent.Agent", name), "");
        for read in agent.nodes_of(method).iter().filter_map(|node| node.expr.as_attribute_expr()) {
            if read.value.as_name_expr().is_some_and(|it| it.id == "self") {
                pending.push(&read.attr);
                continue;
            }
            // Extensions supply the models, so only a method's name tells that it is a model's.
            for class in models.into_iter().flat_map(|it| classes_with(it, &read.attr)) {
                facts.add("loop-call", format!("models.{class}.{}", read.attr), "");
            }
        }
    }
    Some(())
}

fn classes_with<'a>(module: &Module<'a>, method: &str) -> impl Iterator<Item = &'a str> {
    let name = move |scope: ScopeId| match module.scopes[scope].kind {
        ScopeKind::Class(class) => {
            module.definitions(scope, method).next().map(|_| class.name.as_str())
        }
        _ => None,
    };
    (0..module.scopes.len()).filter_map(name)
}

#[cfg(test)]
mod tests {
    use crate::tests::facts;

    #[test]
    fn the_loop_reaches_the_agents_methods_and_those_of_its_models() {
        let agent = "class Agent:\n  def monologue(self): self.turn()\n  \
            def turn(self): model.reply(); self.monologue()\n  def old(self): model.call()";
        let models = "class Chat:\n  def reply(self): ...\n  def call(self): ...";
        let expected = ["agent.Agent.monologue", "agent.Agent.turn", "models.Chat.reply"];
        assert_eq!(facts("loop-call", &[("agent.py", agent), ("models.py", models)]), expected);
    }
}
