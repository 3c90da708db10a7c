//! Finding the browser, and fetching its driver.

use std::net::TcpListener;

use chrome_for_testing::Platform;
use serde_json::json;

use super::server::Server;
use super::{add_script, assert_row, check_machine, row};
use crate::support::a0::zip;
use crate::support::{Output, Sandbox};

/// Answers as much as a0kit asks of a browser before it opens a page, and notes its arguments.
fn add_browser(home: &Sandbox, name: &str, suffix: &str) {
    let script = format!(
        r#"exec /usr/bin/python3 -c '
import json, os, sys
if "--version" in sys.argv:
    sys.exit(print("Chromium 140.0.7339.80 {suffix}"))
open(os.environ["HOME"] + "/arguments", "w").write(" ".join(sys.argv))
print("DevTools listening on ws://127.0.0.1/unused", flush=True)
call = json.loads(os.read(3, 4096)[:-1])
os.write(4, json.dumps({{"id": call["id"], "result": {{"product": "Chrome/140.0.7339.80"}}}}).encode() + b"\0")
os.read(3, 1)' "$@""#
    );
    add_script(home, &format!("bin/{name}"), &script);
}

fn driver(version: &str) -> String {
    format!("#!/bin/sh\necho 'ChromeDriver {version} was started successfully on port 1.'\n")
}

#[test]
fn a_snap_comes_last_and_keeps_its_profile_where_it_may() {
    let home = Sandbox::empty();
    let check = || Output::of(&mut check_machine(&home, ""));
    add_script(&home, "bin/chromium-browser", "echo 'requires the chromium snap' >&2; exit 1");
    add_browser(&home, "chromium", "snap");
    add_script(&home, "bin/chromium.chromedriver", &driver("140.0.7339.80"));
    home.sh("mkdir -p snap/chromium/common");

    add_browser(&home, "google-chrome", "");
    assert_row(&check(), "browser", &["ok", "bin/google-chrome 140.0.7339.80"]);
    assert!(home.read("arguments").contains("--user-data-dir=/tmp/a0kit-browser-"));

    home.sh("rm bin/google-chrome");
    let output = check();
    assert_row(&output, "browser", &["ok", "bin/chromium 140"]);
    assert_row(&output, "driver", &["ok", "bin/chromium.chromedriver"]);
    assert!(home.read("arguments").contains("/snap/chromium/common/a0kit-browser-"));
    assert_eq!(home.sh("ls snap/chromium/common").stdout, "");
}

#[test]
fn a_driver_that_matches_is_fetched_once_and_never_offline() {
    let home = Sandbox::empty();
    add_browser(&home, "chromium", "");
    add_script(&home, "bin/chromedriver", &driver("120.0.6099.109"));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let site = format!("http://{}", listener.local_addr().unwrap());
    let server = Server::start(move || Ok(listener.accept()?.0));
    let check =
        |flags| Output::of(check_machine(&home, flags).env("A0KIT_CHROME_FOR_TESTING", &site));
    let platform = Platform::detect().unwrap();
    let offer = |versions: &[&str]| {
        let entries = versions.iter().map(|version| {
            let download = json!({ "platform": platform, "url": format!("{site}/{version}.zip") });
            let downloads = json!({ "chrome": [], "chromedriver": [download] });
            json!({ "version": version, "revision": "1", "downloads": downloads })
        });
        let list =
            json!({ "timestamp": "2026-01-01T00:00:00Z", "versions": Vec::from_iter(entries) });
        server.answer("with-downloads.json", list.to_string());
    };

    assert_row(&check(""), "driver", &["note the first run fetches"]);
    assert_row(&check("--offline"), "driver", &["error no chromedriver here matches Chrome 140"]);
    assert_eq!(server.take_requests(), [""; 0]);

    assert_row(&check("--fetch"), "driver", &["error cannot fetch", "404", "a mirror"]);
    offer(&["139.0.7258.5"]);
    assert_row(&check("--fetch"), "driver", &["Chrome for Testing has none for"]);
    offer(&["140.0.7339.2", "140.0.7339.207", "140.0.7340.0", "141.0.7390.1"]);
    server.answer("/140.0.7339.207.zip", "<html>Log in to this network</html>");
    assert_row(&check("--fetch"), "driver", &["error cannot fetch"]);
    let member = platform.chromedriver_executable_path().to_str().unwrap();
    server.answer("/140.0.7339.207.zip", zip(&[(member, "#!/lib/missing\n")]));
    assert_row(&check("--fetch"), "driver", &["does not run on this machine"]);

    server.answer("/140.0.7339.207.zip", zip(&[(member, &driver("140.0.7339.207"))]));
    let fetched = check("--fetch").says("fetching chromedriver 140.0.7339.207: 100%");
    assert_row(&fetched, "driver", &["ok", ".cache/a0kit/chromedriver/140/chromedriver"]);
    server.take_requests();
    assert_eq!(row(&check("--offline"), "driver"), row(&fetched, "driver"));
    assert_eq!(row(&check("--fetch"), "driver"), row(&fetched, "driver"));
    assert_eq!(server.take_requests(), [""; 0]);
}
