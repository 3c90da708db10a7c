//! A policy that misbehaves costs only its own rule, and never gives a pass.

use serde_json::json;

use crate::support::{Background, Output, Sandbox};

fn faulty(config: &str) -> Sandbox {
    Sandbox::plugin().with("a0kit.yml", config).with_bundle("faulty.zip", "faulty 1.0.0", "faulty")
}

fn check(plugin: &Sandbox, only: &str) -> Output {
    plugin.capped(&format!("check --bundle faulty.zip --format json --only {only}"))
}

#[test]
fn a_rule_that_loops_grows_or_traps_costs_only_itself() {
    let plugin = faulty("limits: { policy_seconds: 3, memory_bytes: 67108864 }\n");
    let output = check(&plugin, "sound,broken").exits(3);
    assert_eq!(output.json()["verdict"], "error");
    assert_eq!(output.rules_that("pass"), ["sound/before", "sound/after"]);
    for (rule, cause) in [
        ("broken/loops", "limit of 3 s (`limits.policy_seconds`)"),
        ("broken/grows", "limit of 64 MiB (`limits.memory_bytes`)"),
        ("broken/panics", "the rule's own words"),
        ("broken/recurses", "it crashed"),
        ("broken/gives-up", "it cannot go on"),
    ] {
        let result = output.result(rule);
        assert!(result["status"] == "error" && result["broke"] == true, "{result}");
        assert!(result["reason"].as_str().unwrap().contains(cause), "{result}");
    }
}

#[test]
fn a_failed_rule_outranks_a_broken_one() {
    check(&faulty("rules: { loud: { options: { errors: 1 } } }\n"), "loud,broken/panics").exits(1);
}

#[test]
fn a_rule_is_not_blamed_for_the_memory_that_others_hold() {
    let holding = |mebibytes| {
        faulty(&format!("rules: {{ greedy: {{ options: {{ mebibytes: {mebibytes} }} }} }}"))
    };
    check(&holding(470), "greedy").exits(0);
    check(&holding(512), "greedy").exits(3).says("limit of 512 MiB");
}

#[test]
fn findings_past_the_limit_are_counted_and_still_decide() {
    let flood = |warnings, errors| {
        let options = format!("{{ warnings: {warnings}, errors: {errors} }}");
        check(&faulty(&format!("rules: {{ loud: {{ options: {options} }} }}")), "loud")
    };
    assert!(flood(1000, 0).exits(0).result("loud/floods")["omitted"].is_null());
    flood(1001, 0).exits(0);
    let result = flood(1000, 1).exits(1).result("loud/floods");
    assert_eq!(result["findings"].as_array().unwrap().len(), 1000);
    assert_eq!(result["omitted"], json!({ "count": 1, "level": "error" }));
}

#[test]
fn ctrl_c_ends_a_looping_rule() {
    let plugin = faulty("limits: { policy_seconds: 600 }\n");
    let mut a0kit =
        Background::start(plugin.command("check -v --bundle faulty.zip --only broken/loops"));
    a0kit.await_words("broken/loops");
    a0kit.press_ctrl_c();
    a0kit.wait().exits(130);
}

#[test]
fn a_component_that_is_used_again_is_optimised_in_the_background() {
    let (plugin, cache) = (faulty(""), Sandbox::empty());
    let check = || {
        let mut command = plugin.command("check --bundle faulty.zip --only sound");
        Output::of(command.env("A0KIT_CACHE", cache.path("")).env("A0KIT_COMPILER", "tiered"))
            .exits(0)
    };
    check();
    cache.sh("test ! -e code/queue");
    check();
    cache.sh("timeout 900 sh -c 'while ls code/queue | grep -q wasm; do sleep 0.2; done'");
    assert_eq!(cache.sh("find . -name '*.cwasm'").stdout.lines().count(), 2);
    check();
    cache.sh("test -z \"$(ls code/queue)\"");
}
