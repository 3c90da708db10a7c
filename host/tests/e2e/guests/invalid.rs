//! Files and folders that are not the guest they should be.

use super::*;
use crate::support::transcript;

#[test]
fn a_file_that_is_no_hook_says_what_it_is_and_how_to_build_one() {
    let whole = std::fs::read(checkout("tests/frozen/0.1.0/hook.wasm")).unwrap();
    let ours = regex::bytes::Regex::new("a0kit:policy/rules").unwrap();
    let invalid: [(&[u8], _); 4] = [
        (b"\0asm\x01\0\0\0", "is a core WebAssembly module, not a component"),
        (
            &ours.replace_all(&whole, b"other:policy/rules"),
            "not built for a0kit: it exports other:policy",
        ),
        (&whole[..whole.len() / 2], "is cut off or damaged"),
        (b"version 1\noid sha256:00\n", "is not WebAssembly"),
    ];
    for (wasm, fault) in invalid {
        let sandbox = Sandbox::plugin().with(&format!("{HOOK}.wasm"), wasm);
        let output = sandbox.run("--no-check --only hook").exits(2);
        output.says("verify-installed.wasm").says(fault).says("a0kit component build");
    }
}

#[test]
fn a_folder_that_is_no_project_says_what_one_takes() {
    let sandbox = Sandbox::empty()
        .with("notes/main.py", "")
        .with("both/hook.py", "")
        .with("both/policy.js", "");
    let build = |folder| sandbox.a0kit(&format!("component build {folder}")).exits(2);
    insta::assert_snapshot!(transcript(["absent", "notes", "both"].map(build)));
}

#[test]
fn a_script_that_is_too_large_or_not_text_is_refused() {
    let sandbox = Sandbox::empty().with("hook.py", "#".repeat(3 << 20));
    sandbox.a0kit("component build").exits(2).says("over the limit of 2097151");
    sandbox.write("hook.py", b"x = '\xff'\n");
    sandbox.a0kit("component build").exits(2).says("`hook.py` is not UTF-8").says("hook.py:1:6");
    assert!(!sandbox.path("dist").exists());
}
