//! Components of earlier contracts, which must run for good. Never rebuild them.

use std::collections::BTreeSet;
use std::path::PathBuf;

use wit_parser::{Resolve, WorldItem};

use super::*;

fn with_frozen(sandbox: Sandbox, names: &[&str]) -> Sandbox {
    names.iter().fold(sandbox, |sandbox, name| {
        sandbox
            .with_copy(&format!("tests/frozen/0.1.0/{name}.wasm"), &format!("frozen/{name}.wasm"))
    })
}

#[test]
fn the_first_policy_and_extractor_still_run() {
    let sandbox =
        with_frozen(Sandbox::empty(), &["policy", "extractor"]).with("a0/README.md", "a\nbc");
    let output = sandbox.a0kit("check --bundle frozen --format json a0").exits(1);
    let finding = &output.result("frozen/readme")["findings"][0];
    assert_eq!((&finding["message"], &finding["line"]), (&"a\nbc".into(), &2.into()));
    sandbox.a0kit("facts --bundle frozen 1.0=a0").exits(0).says("file\tREADME.md\tfrozen");
}

#[test]
fn the_first_hook_still_runs_and_gets_only_what_is_granted() {
    let sandbox = with_frozen(Sandbox::plugin(), &["hook"]);
    for (grant, said) in [("exec", "from the container"), ("http", "exec")] {
        let report =
            sandbox.run(&format!("--no-check --bundle frozen --grant {grant}")).exits(1).json();
        assert_eq!(verdict(&report["plugins"][0], "frozen/echo"), ["fail", said]);
    }
}

#[test]
fn the_first_steps_still_run() {
    let feature = "Feature: Old\n  Scenario: Old\n    Then a frozen step says \"still here\"\n";
    Sandbox::plugin()
        .with_copy("tests/frozen/0.1.0/steps.wasm", "tests/e2e/steps/frozen.wasm")
        .with("tests/e2e/features/old.feature", feature.replace("here", "\\\"here\\\""))
        .run("--no-check --only behaviour --offline")
        .exits(1)
        .says("still \\\"here\\\"");
}

#[test]
fn hooks_that_import_all_of_0_1_1_still_load() {
    let sandbox = Sandbox::empty()
        .with_copy("tests/frozen/0.1.1/hook.wasm", "frozen/hook.wasm")
        .with_copy("tests/frozen/0.1.1/update.wasm", "frozen/update.wasm");
    sandbox.a0kit("rules --bundle frozen").exits(0).says("frozen/echo").says("frozen/update");
}

/// Each function of each interface that a world in `resolve` imports or exports.
fn functions(resolve: &Resolve) -> BTreeSet<String> {
    let worlds = resolve.worlds.iter().map(|(_, world)| world);
    let mut functions = BTreeSet::new();
    for item in worlds.flat_map(|world| world.imports.values().chain(world.exports.values())) {
        if let WorldItem::Interface { id, .. } = item {
            // A function that was frozen under an earlier version is the same function.
            let interface = resolve.id_of(*id).unwrap();
            let interface = interface.split('@').next().unwrap();
            let names = resolve.interfaces[*id].functions.keys();
            functions.extend(names.map(|name| format!("{interface}#{name}")));
        }
    }
    functions
}

#[test]
fn every_function_of_the_contract_is_in_a_frozen_guest() {
    let mut contract = Resolve::new();
    contract.push_dir(checkout("wit/hook")).unwrap();
    let mut unfrozen = functions(&contract);
    let list = |dir: PathBuf| dir.read_dir().into_iter().flatten().map(|it| it.unwrap().path());
    for file in list(checkout("tests/frozen")).flat_map(list) {
        if file.extension().is_some_and(|it| it == "wasm") {
            let decoded = wit_component::decode(&std::fs::read(file).unwrap()).unwrap();
            unfrozen = &unfrozen - &functions(decoded.resolve());
        }
    }
    assert!(unfrozen.is_empty(), "see tests/frozen/README.md for {unfrozen:#?}");
}
