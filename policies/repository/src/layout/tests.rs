use a0kit_sdk::testing::Fixture;

use super::*;
use crate::testing::*;

/// Put together at run time, so that no scanner takes this file for a leak.
fn token(prefix: &str, length: usize) -> String {
    prefix.chars().chain("Q7M2K9X4TB".chars().cycle().take(length)).collect()
}

#[test]
fn state_is_reported_only_where_a0_writes_it() {
    let rule = &runtime_state::RULE;
    assert_fires(rule, &plugin(&[(".toggle-0", "")]), ".toggle-0:1", "switched off");
    assert_fires(
        rule,
        &plugin(&[("execute_record.json", "{}")]),
        "execute_record.json:1",
        "set-up",
    );
    let bytecode = plugin(&[("__pycache__/a.pyc", ""), ("api/__pycache__/b.pyc", "")]);
    assert_fires(rule, &bytecode, "__pycache__/a.pyc", "1 more");
    let outside = Fixture::new().file("usr/plugins/demo/plugin.yaml", "").file("config.json", "{}");
    assert_passes(rule, &outside);
}

#[test]
fn a_token_is_found_in_any_shipped_file_and_never_repeated() {
    let tokens = [
        token("sk-proj-", 40),
        "sk-proj-".to_owned() + &"a".repeat(40),
        token("ghp_", 36),
        token("AKIA", 16),
        token("123456789:AA", 33),
        format!("{}.{}.{}", token("eyJ", 20), token("eyJ", 30), token("", 43)),
        format!("-----BEGIN RSA PRIVATE {}-----\n{}\n", "KEY", token("", 64)),
    ];
    for value in &tokens {
        for path in [".env", "run.sh", "tools/a.py"] {
            let fixture = plugin(&[(path, &format!("# é\nAPI_KEY=\"{value}\"\n"))]);
            assert_fires(&secret::RULE, &fixture, &format!("{path}:2"), "revoke");
            let finding = &fixture.check(&secret::RULE).findings[0];
            assert!(finding.concealed && finding.lowered.is_none(), "{finding:?}");
            assert!(!format!("{finding:?}").contains("Q7M2"));
        }
    }
    assert_passes(&secret::RULE, &plugin(&[("tests/a.py", &tokens[0])]));
}

#[test]
fn what_only_resembles_a_credential_passes() {
    let harmless = [
        ("a.py", "sk-".to_owned() + &"x".repeat(40)),
        ("a.py", "class = 'sk-folding-cube-wrapper-with-a-long-name'".into()),
        ("a.py", token("task-", 40)),
        ("a.py", format!("if '-----BEGIN PRIVATE {}-----' in text: pass", "KEY")),
        ("a.css", format!("url(data:;base64,AB+{}/CD)", token("AKIA", 16))),
        ("README.md", "ghp_".to_owned() + "abcdefghijklmnopqrstuvwxyz0123456789"),
        (".env.example", "DB_PASSWORD=s3cr3t-v4lue".into()),
        (
            ".env",
            "TOKEN=\nAPI_KEY=${OTHER_1}\n# SECRET=old-v4lue\nMAX_TOKEN=4096\nHOST=db-0001.local"
                .into(),
        ),
        ("default_config.yaml", "api_key: OPENAI_KEY_2\ntoken: ''\n".into()),
    ];
    for (path, text) in harmless {
        assert_passes(&secret::RULE, &plugin(&[(path, &text)]));
    }
}

#[test]
fn a_named_setting_is_only_a_warning() {
    let fixture = plugin(&[("config.json", "{\"db\": [{\n\"password\": \"s3cr3t-v4lue\"}]}")]);
    assert_fires(&secret::RULE, &fixture, "config.json:2", "password");
    assert!(fixture.check(&secret::RULE).findings[0].lowered.is_some());
}

#[test]
fn another_encoding_hides_nothing() {
    let line = format!("\u{feff}KEY={}\r\n", token("ghp_", 36));
    let utf16: Vec<_> = line.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_fires(&secret::RULE, &plugin(&[]).file(".env", utf16), ".env", "GitHub");
}
