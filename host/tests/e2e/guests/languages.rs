//! From `new` to a run, in each language.

use super::*;

/// Loses a web file, which only the plugin's own hook is asked about.
const CARELESS_INSTALL: &str = "\
import os

def install():
    os.remove(os.path.join(os.path.dirname(__file__), 'webui', 'main.html'))
";

fn new(sandbox: &Sandbox, kind: &str, dir: &str, language: &str) {
    sandbox.a0kit(&format!("new {kind} {dir} --lang {language}")).exits(0).says("component test");
    if language == "rust" {
        let lock = std::fs::read(checkout("policies/Cargo.lock")).unwrap();
        sandbox.write(&format!("{dir}/Cargo.lock"), lock);
        sandbox.add_rust_sdk(dir);
    }
}

fn a_new_policy_judges_a_plugin(language: &str) {
    let sandbox = Sandbox::empty().with("plugin/README.md", "# Démo\r\n\r\né TODO\r\n");
    new(&sandbox, "policy", "house-rules", language);
    sandbox.a0kit("component test house-rules").exits(0).says("pass cases/unfinished");
    sandbox.a0kit("bundle pack house-rules -o rules.zip").exits(0).says("house-rules 0.1.0");

    let result = sandbox
        .a0kit("check --bundle rules.zip --format json plugin")
        .exits(1)
        .result("house/todo");
    let finding = &result["findings"][0];
    assert_eq!((&finding["line"], &finding["column"]), (&3.into(), &3.into()), "{result:#}");
    assert_eq!(finding["help"], "finish it, or drop it");
    sandbox.write("plugin/README.md", "# Demo\n");
    sandbox.a0kit("check --bundle rules.zip plugin").exits(0);
}

fn a_new_hook_tells_a_sound_plugin_from_a_broken_one(language: &str) {
    let sandbox = Sandbox::empty()
        .with("sound/plugin.yaml", MANIFEST)
        .with("sound/webui/main.html", "<p>Hello</p>\n");
    new(&sandbox, "hook", &format!("sound/{HOOK}"), language);
    sandbox.a0kit(&format!("component build sound/{HOOK} -o hook.wasm")).exits(0);
    assert!(std::fs::read(sandbox.path("hook.wasm")).unwrap().starts_with(b"\0asm\x0d"));
    sandbox.a0kit(&format!("component test sound/{HOOK}")).exits(0).says("2 passed, 0 failed");

    sandbox.sh("cp -pR sound broken");
    sandbox.write("broken/hooks.py", CARELESS_INSTALL);
    // A plugin that fails after another would be tried again in a fresh A0.
    let report = sandbox.run("--no-check --only hook broken sound").exits(1).json();
    assert_eq!(verdict(&report["plugins"][1], "hook/verify-installed"), ["pass"]);
    assert_eq!(
        verdict(&report["plugins"][0], "hook/verify-installed"),
        ["fail", "the status of webui/main.html: expected 200, found 404"]
    );
}

macro_rules! in_each {
    ($($language:ident)*) => {$(
        mod $language {
            #[test]
            fn a_new_policy_judges_a_plugin() {
                super::a_new_policy_judges_a_plugin(stringify!($language));
            }

            #[test]
            fn a_new_hook_tells_a_sound_plugin_from_a_broken_one() {
                super::a_new_hook_tells_a_sound_plugin_from_a_broken_one(stringify!($language));
            }
        }
    )*};
}

in_each!(rust python js go c);

#[test]
fn rust_projects_of_one_name_are_told_apart_and_build_the_same_in_any_folder() {
    let sandbox = Sandbox::empty();
    for dir in ["here/twin", "edited/twin", "far/away/twin"] {
        new(&sandbox, "policy", dir, "rust");
    }
    sandbox.sh("sed -i s/unfinished/rough/ edited/twin/src/lib.rs");
    let build = |dir: &str| {
        sandbox.a0kit(&format!("component build {dir}/twin")).exits(0);
        std::fs::read(sandbox.path(&format!("{dir}/twin/dist/twin.wasm"))).unwrap()
    };
    let [here, edited, far_away] = ["here", "edited", "far/away"].map(build);
    assert!(here != edited, "Cargo's result for another project was taken");
    assert!(here == far_away, "the folder shows in the component");
}

#[test]
fn a_missing_toolchain_gets_its_install_command() {
    let hints = [
        ("rust", "rustup toolchain install"),
        ("python", "apt install python3-venv"),
        ("js", "conda-forge nodejs"),
        ("go", "conda-forge go"),
        ("c", "apt install clang lld wasi-libc"),
    ];
    let sandbox = Sandbox::empty();
    for (language, hint) in hints {
        new(&sandbox, "hook", language, language);
        let mut build = sandbox.command(&format!("component build {language}"));
        build.env("PATH", sandbox.path("nowhere")).env("A0KIT_CACHE", sandbox.path("cache"));
        Output::of(build.env_remove("A0KIT_GUEST_RUST").env_remove("WASI_SDK_PATH"))
            .exits(3)
            .says(hint);
    }
}

#[test]
fn new_overwrites_nothing() {
    let sandbox = Sandbox::empty().with("mine/hook.py", "mine");
    sandbox.a0kit("new hook mine").exits(2).says("`mine` is not empty");
    assert_eq!(sandbox.read("mine/hook.py"), "mine");
}
