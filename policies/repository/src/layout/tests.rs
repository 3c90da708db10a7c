use std::io::Write;

use a0kit_sdk::Stop;
use a0kit_sdk::testing::Fixture;
use base64::prelude::*;
use bzip2::write::BzEncoder;
use flate2::Compression;
use flate2::write::{DeflateEncoder, GzEncoder};
use lzma_rust2::{XzOptions, XzWriter};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use super::*;
use crate::testing::*;

/// Put together at run time, so that no scanner takes this file for a leak.
fn token(prefix: &str, length: usize) -> String {
    prefix.chars().chain("Q7M2K9X4TB".chars().cycle().take(length)).collect()
}

#[test]
fn state_is_reported_only_where_a0_writes_it() {
    let rule = &runtime_state::RULE;
    assert_fires(rule, &plugin(&[(".toggle-1", "")]), ".toggle-1:1", "own switch");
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
fn a_token_is_found_in_any_file_and_never_repeated() {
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
            assert_fires(&secret::RULE, &fixture, &format!("{path}:2"), "would ship");
            let finding = &fixture.check(&secret::RULE).findings[0];
            assert!(finding.concealed && finding.lowered.is_none(), "{finding:?}");
            assert!(!format!("{finding:?}").contains("Q7M2"));
        }
    }
    for path in ["tests/a.py", ".github/workflows/ci.yml"] {
        let fixture = plugin(&[(path, &format!("a\\n{}", tokens[0]))]);
        assert_fires(&secret::RULE, &fixture, &format!("{path}:1"), "clones");
    }
    assert_passes(&secret::RULE, &plugin(&[("tests/a.py", &tokens[1])]));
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
fn a_filled_in_env_file_among_the_tests_is_a_warning() {
    let is_lowered = |path| {
        let checked = plugin(&[(path, "DB_PASS=s3cr3t-v4lue\n")]).check(&secret::RULE);
        checked.findings[0].lowered.is_some()
    };
    assert!(is_lowered("tests/e2e/.env") && !is_lowered("deploy/.env"));
}

#[test]
fn another_encoding_hides_nothing() {
    let text = format!("a\r\nKEY={}\r\n", token("ghp_", 36));
    let marked = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
    let binary = |content: &[u8]| [b"\x89PNG\x01\xff", content, b"\x02"].concat();
    let bare: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (content, place) in [
        (marked().flat_map(u16::to_le_bytes).collect(), "a.png:2"),
        (marked().flat_map(u16::to_be_bytes).collect(), "a.png:2"),
        ([b"caf\xe9", text.as_bytes()].concat(), "a.png:2"),
        (binary(text.as_bytes()), "a.png"),
        (binary(token("columnghp_", 36).as_bytes()), "a.png"),
        (binary(&bare), "a.png"),
        (bare.clone(), "a.png"),
    ] {
        assert_fires(&secret::RULE, &plugin(&[]).file("a.png", content), place, "GitHub");
    }
}

/// Packs `content` in each format from left to right.
fn packed(content: &str, formats: &str) -> Vec<u8> {
    formats.split('.').fold(content.into(), |bytes: Vec<u8>, format| {
        let header = |method: u8, size: usize| {
            let size = u32::try_from(size).unwrap().to_le_bytes();
            [&b"PK\x03\x04\x14\0\0\0"[..], &[method], &[0; 9], &size, &[0; 4], b"\x01\0\0\0a"]
                .concat()
        };
        let mut out = Vec::new();
        match format {
            "gz" => GzEncoder::new(&mut out, Compression::best()).write_all(&bytes).unwrap(),
            "bz2" => BzEncoder::new(&mut out, Default::default()).write_all(&bytes).unwrap(),
            "xz" => {
                let mut xz = XzWriter::new(&mut out, XzOptions::with_preset(0)).unwrap();
                xz.write_all(&bytes).unwrap();
                xz.finish().unwrap();
            }
            "zst" => out = compress_to_vec(&bytes[..], CompressionLevel::Fastest),
            "stored" => out = [header(0, bytes.len()), bytes].concat(),
            "tar" => {
                let mut header = tar::Header::new_gnu();
                header.set_size(bytes.len() as u64);
                tar::Builder::new(&mut out).append_data(&mut header, "a", &bytes[..]).unwrap();
            }
            _ => {
                out = header(8, 0);
                DeflateEncoder::new(&mut out, Compression::best()).write_all(&bytes).unwrap();
            }
        }
        out
    })
}

#[test]
fn an_archive_that_stays_closed_is_no_pass() {
    let encrypted = [&b"PK\x03\x04\x14\0\x01"[..], &[0; 23]].concat();
    for bytes in [b"7z\xbc\xaf\x27\x1c\0".to_vec(), encrypted, packed("a", &["gz"; 9].join("."))] {
        let outcome = plugin(&[]).file("a.bin", bytes).check(&secret::RULE).outcome;
        assert!(matches!(outcome, Err(Stop::Other(why)) if why.contains("cannot look into")));
    }
}

#[test]
fn an_archive_is_read_within_the_limit() {
    let plain = "a = 1\n".repeat(50);
    let content = format!("{plain}KEY={}\n", token("ghp_", 36));
    for formats in ["gz", "whl", "tar.bz2", "tar.xz", "zst", "gz.stored", "whl.tar.gz.zip"] {
        let path = &format!("a.{formats}");
        assert_passes(&secret::RULE, &plugin(&[]).file(path, packed(&plain, formats)));
        let fixture = plugin(&[]).file(path, packed(&content, formats));
        assert_fires(&secret::RULE, &fixture, path, "GitHub");
        let outcome =
            fixture.setting("limits", r#"{"file_bytes": 200}"#).check(&secret::RULE).outcome;
        assert!(matches!(outcome, Err(Stop::Other(why)) if why.contains(path)));
    }
}

/// `head`, filled up with bytes that look random.
fn bytes(head: &[u8], length: usize) -> Vec<u8> {
    let filler = (1_u32..).map(|it| (it.wrapping_mul(it).wrapping_mul(2_654_435_761) >> 24) as u8);
    head.iter().copied().chain(filler).take(length).collect()
}

fn base64(head: &[u8], length: usize) -> String {
    BASE64_STANDARD.encode(bytes(head, length))
}

fn pem(label: &str, body: &str) -> String {
    format!("-----BEGIN {label}-----\n{body}\n-----END {label}-----\n")
}

const PKCS8: &[u8] = b"\x30\x2e\x02\x01\x00\x30\x05";

#[test]
fn a_private_key_of_any_usual_kind_is_one_finding() {
    let (body, short) = (base64(b"", 96), base64(b"", 32));
    let minisign = format!("untrusted comment: mine\n{}\n", base64(b"Ed\0\0B2", 158));
    for key in [
        pem("PRIVATE KEY", &base64(PKCS8, 48)),
        pem("OPENSSH PRIVATE KEY", &base64(b"openssh-key-v1\0", 250)),
        pem("RSA PRIVATE KEY", &format!("Proc-Type: 4,ENCRYPTED\n\n{body}")),
        pem("PGP PRIVATE KEY BLOCK", &format!("Comment: Ada <ada@localhost>\n\n{body}")),
        pem("EC PRIVATE KEY", &body).replace('\n', "\\n"),
        pem("SSH2 ENCRYPTED PRIVATE KEY", &body).replace("-----B", "---- B").replace("Y-", "Y "),
        BASE64_STANDARD.encode(pem("PRIVATE KEY", &body)),
        format!("Private-Lines: 1\n{}\nPrivate-MAC: 0\n", base64(b"", 36)),
        minisign.clone(),
        minisign.replace('\n', "\\n"),
        BASE64_STANDARD.encode(&minisign),
        base64(b"EdScB2", 158),
        base64(b"EdBK", 104),
        base64(PKCS8, 48),
        token("AGE-SECRET-KEY-1", 58),
        format!("[Interface]\nPrivateKey = {short}\n"),
        format!(r#"{{"kty": "OKP", "d": "{}"}}"#, &short[..43]),
    ] {
        let checked = plugin(&[("tests/key", &key)]).check(&secret::RULE);
        let [finding] = &checked.findings[..] else { panic!("{key}: {checked:?}") };
        assert!(finding.message.starts_with("a private key") && finding.concealed, "{key}");
    }
    let store = b"\x30\x81\x80\x02\x01\x03\x30\x2a\x86\x48\x86\xf7\x0d\x01\x0c\x0a\x01\x02";
    for key in [bytes(PKCS8, 48), bytes(store, 131)] {
        assert_fires(&secret::RULE, &plugin(&[]).file("key", key), "key", "a private key");
    }
}

#[test]
fn public_and_abridged_keys_pass() {
    for text in [
        pem("PUBLIC KEY", &base64(b"\x30\x2a\x30\x05\x06\x03", 44)),
        pem("CERTIFICATE", &base64(b"\x30\x82\x01\x00\x30\x81", 260)),
        pem("PRIVATE KEY", &format!("{}...", base64(b"\x30\x82\x04\xbd\x02\x01\x00\x30", 48))),
        pem("PRIVATE KEY", "<your key>"),
        format!("untrusted comment: minisign public key\n{}\n", base64(b"Ed", 42)),
        format!("[Peer]\nPublicKey = {}\n", base64(b"", 32)),
        format!(r#"{{"d": "{}"}}"#, base64(b"", 48)),
    ] {
        assert_passes(&secret::RULE, &plugin(&[("a.txt", &text)]));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn random_bytes_hold_no_secret(
        head in "(PK\x03\x04\x14\0\0\0\x08\0|-----BEGIN é|Private-Lines|\\\\|0)?",
        noise in prop::collection::vec(any::<u8>(), 0..300),
    ) {
        let fixture = plugin(&[("a.txt", &format!("{head}{}", BASE64_STANDARD.encode(&noise)))]);
        assert_passes(&secret::RULE, &fixture.file("a.zip", [head.as_bytes(), &noise].concat()));
    }
}
