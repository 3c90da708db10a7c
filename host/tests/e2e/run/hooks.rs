//! A plugin's own hooks, and what a component may reach.

use std::net::TcpListener;

use super::*;
use crate::support::test_guests::component;

#[test]
fn a_wasm_hook_reaches_a0_and_nothing_else_and_a_broken_one_costs_only_its_case() {
    let other = TcpListener::bind("127.0.0.1:0").unwrap();
    let cases = format!(
        "- {{ name: calls, config: {{ deep: {{ b: 5 }} }} }}\n\
         - {{ name: escapes, config: {{ other: '{}' }} }}\n\
         - name: asserts\n- name: grows\n- name: traps\n",
        other.local_addr().unwrap()
    );
    let sandbox = plugin()
        .with("default_config.yaml", "a: 1\ndeep: { b: 2, c: 3 }\n")
        .with(&format!("{HOOK}.wasm"), component("live-probe"))
        .with(CASES, cases);
    let report =
        sandbox.run("--only hook,residue/files --keep-going --no-host-code").exits(1).json();
    let plugin = &report["plugins"][0];
    assert_lines(
        &faults(plugin),
        &[
            "asserts: fail hook/verify-installed: the answer: expected false, found true",
            "grows: fail hook/verify-installed: the hook did not finish: * 512 MiB *",
            "traps: fail hook/verify-installed: the hook did not finish: it aborted*the hook's own words",
        ],
    );
    assert_eq!(sandbox.read("artifacts/traps/after.txt"), "it ran");
    assert!(!sandbox.path("artifacts/up.txt").exists());
    other.set_nonblocking(true).unwrap();
    assert!(other.accept().is_err(), "a path reached another server");

    let own = list(&plugin["calls"]).iter().filter(|it| it["caller"] == format!("{HOOK}.wasm"));
    let calls: Vec<_> =
        own.map(|it| [&it["function"], &it["arguments"]].map(text).join(" ")).collect();
    assert!(calls.contains(&"http.send POST /api/plugins/demo/ping".into()), "{calls:#?}");
    assert!(calls.contains(&format!("exec.run true {}", "*".repeat(24))), "{calls:#?}");
    assert!(!calls.contains(&"http.send GET /".into()), "a rule of another stage ran");
}

#[test]
fn a_bundles_rule_gets_only_its_grants_and_its_faults_are_not_the_plugins() {
    let sandbox = plugin()
        .with_bundle("probe.zip", "probe 1.0.0", "live-probe")
        .with("a0kit.yml", "limits: { hook_seconds: 8 }\n")
        .with(CASES, "- name: tries\n- name: loops\n- name: traps\n");
    let output = sandbox.run("--bundle probe.zip --grant http,artifacts").exits(3);
    assert_lines(
        &faults(&output.json()["plugins"][0]),
        &[
            "tries: warn probe/acts: Ok(())",
            "tries: warn probe/acts: Err(*NotGranted(\"exec\"))",
            "tries: warn probe/acts: Err(*NotGranted(\"plugin\"))",
            "tries: warn probe/acts: Err(*NotGranted(\"snapshots\"))",
            "tries: warn probe/acts: Ok(())",
            "loops: error probe/acts: it ran longer than the limit of 8 s *",
            "traps: error probe/acts: it aborted *the hook's own words",
        ],
    );
    assert_eq!(sandbox.read("artifacts/loops/after.txt"), "it ran");
}

#[test]
fn a_hook_cannot_blame_the_plugin_for_a_dead_a0() {
    let sandbox = (plugin().with(CASES, "- name: blames\n- name: next\n"))
        .with(&format!("{HOOK}.wasm"), component("live-probe"));
    let output = sandbox.run("--only hook --keep-going").exits(3);
    assert_eq!(output.rules_that("fail"), [""; 0]);
    assert!(stages(&output.json()["plugins"][0]).contains(&"blames verify-installed error".into()));
}

#[test]
fn a_hook_that_skips_gives_up_or_cannot_start_neither_passes_nor_fails() {
    let sandbox = plugin().with(&format!("{HOOK}.wasm"), component("live-probe"));
    let ending = |case: &str, code: i32| {
        sandbox.write(CASES, format!("- name: {case}\n"));
        let output = sandbox.run("--only hook/verify-installed,residue/listing").exits(code);
        let result = output.result("hook/verify-installed");
        [format!("{}: {}", text(&result["status"]), text(&result["reason"]))]
    };
    assert_lines(&ending("skips", 0), &["skipped: *.wasm`: not today"]);
    assert_lines(&ending("gives-up", 3), &["error: *.wasm` gave up: it is lost"]);
    sandbox.write(HOOK, "#!/no/such/interpreter\n");
    assert_lines(&ending("skips", 3), &["error: * gave up: it cannot start: *"]);
}

#[test]
fn an_executable_hook_gets_the_standards_variables_and_nothing_of_it_stays() {
    let script = r#"
case "$CASE_NAME" in
  fails) head -c 9000000 /dev/zero | tr '\0' x; echo; echo "wrong for $A0_PASSWORD" >&2; exit 7 ;;
  hangs) sleep 999 ;;
esac
sleep 999 &
echo $! > child
echo "$A0_CONTAINER" > container
podman exec "$A0_CONTAINER" test -f "/a0/usr/plugins/$PLUGIN_NAME/plugin.yaml" || exit 1
echo "$CASE_CONFIG_JSON" > "$A0_REPORT_DIR/config.json"
"#;
    let logs_in = "#!/usr/bin/env python3\nimport http.client, os, urllib.parse\n\
        a0 = http.client.HTTPConnection(os.environ['A0_BASE_URL'].removeprefix('http://'))\n\
        form = {'username': os.environ['A0_USERNAME'], 'password': os.environ['A0_PASSWORD']}\n\
        a0.request('POST', '/login', urllib.parse.urlencode(form), {'Content-Type': 'application/x-www-form-urlencoded'})\n\
        raise SystemExit(a0.getresponse().status != 302 or os.environ['CASE_NAME'] == 'fails')\n";
    let sandbox = plugin()
        .with(HOOK, format!("\u{feff}{}", script.replace('\n', "\r\n")))
        .with("tests/e2e/hooks/verify-uninstalled", logs_in)
        .with("a0kit.yml", "limits: { hook_seconds: 10 }\n")
        .with(CASES, "- { name: passes, config: { a: [1] } }\n- name: fails\n- name: hangs\n");

    sandbox.run("--no-host-code").exits(2).says("`--no-host-code` refuses to run");
    assert!(!sandbox.path("child").exists());

    let output = sandbox.run("--only hook --keep-going --offline").exits(1);
    assert_lines(
        &faults(&output.json()["plugins"][0]),
        &[
            "fails: fail hook/verify-installed: the hook exits with 7: | xxx*x… | wrong for *",
            "fails: fail hook/verify-uninstalled: the hook exits with 1",
            "hangs: fail hook/verify-installed: the hook did not finish: it ran longer than the limit of 10 s *",
        ],
    );
    output.says(&format!("wrong for {}", "*".repeat(24)));
    assert_eq!(sandbox.read("artifacts/passes/config.json"), "{\"a\":[1]}\n");
    assert_eq!(sandbox.read("artifacts/fails/verify-installed.log").len(), 4 << 20);
    assert!(!container_exists(&sandbox.read("container")));
    sandbox.sh("! grep -qs '^State:.[RS]' /proc/$(cat child)/status");
}

#[test]
fn a_hook_that_would_not_run_is_no_pass() {
    plugin()
        .with(&format!("{HOOK}.sh"), "exit 1\n")
        .run("")
        .exits(2)
        .says("would not run as a hook");
    plugin().with(&format!("{HOOK}.wasm"), "text").run("").exits(2).says("is not WebAssembly");
    let misplaced =
        plugin().with("tests/e2e/hooks/verify-uninstalled.wasm", component("live-probe"));
    misplaced.run("").exits(2).says("no test for `verify-uninstalled`");
}
