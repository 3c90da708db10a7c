//! What a0kit relies on in A0, each trap first as A0 shows it and then as the client handles it.
//!
//! The suite runs against the stand-in, or against the image in `A0_IMAGE`. That keeps the two
//! alike.

mod agent;

use a0kit::a0::{Answer, Boot, Client, Credentials, Installed, Instance, Request, Response};
use a0kit::container::Change;
use serde_json::{Value, json};

use crate::support::a0::{boot, sh, stand_in, zip};

const HANDLER: &str = "from helpers.api import ApiHandler
class Ping(ApiHandler):
    async def process(self, input, request):
        return {'half': 10 / input.get('by', 2)}
";

#[tokio::test(flavor = "multi_thread")]
async fn a0_keeps_its_contract() {
    let image = std::env::var("A0_IMAGE").ok().filter(|image| !image.is_empty());
    let env = [("A0_SET_tuned__a".into(), "7".into())].into();
    let a0 = boot(image.as_deref().unwrap_or_else(|| stand_in()), &Boot { env, ..Boot::default() })
        .await;

    boots_as_described(&a0).await;
    guards_its_api(&a0).await;
    a_whole_cycle_leaves_only_empty_folders(&a0).await;
    refuses_bad_archives(&a0).await;
    installs_files_one_for_one(&a0).await;
    caches_a_failed_hook(&a0).await;
    answers_while_a_hook_runs(&a0).await;
    creates_folders_for_absent_plugins(&a0).await;
    replaces_configuration(&a0).await;
    has_a_settings_dialog_with_scopes(&a0).await;
    a_disabled_plugin_still_answers(&a0).await;
    installs_code_that_cannot_load(&a0).await;
    says_404_for_a_plugin_that_stays(&a0).await;
    forgets_sessions_but_not_plugins_on_restart(&a0).await;
    deletes_a_built_in_with_its_namesake(&a0).await;
}

async fn boots_as_described(a0: &Instance) {
    assert!(a0.client().version().await.unwrap().unwrap().starts_with('v'));
    assert_eq!(a0.client().url().host_str(), Some("127.0.0.1"));
    assert!(sh(a0, "cat /a0/usr/.env").await.contains("ROOT_PASSWORD="));
    sh(a0, "test -f /git/agent-zero/run_ui.py -a -f /a0/run_ui.py -a -f /a0/.gitignore").await;
    assert_eq!(a0.client().settings().await.unwrap().unwrap()["update_check_enabled"], false);
}

async fn guards_its_api(a0: &Instance) {
    let (client, url) = (a0.client(), a0.client().url());
    let builder = reqwest::Client::builder().no_proxy().tls_certs_only([]);
    let stranger = builder.redirect(reqwest::redirect::Policy::none()).build().unwrap();
    let post = |path: &str| stranger.post(url.join(path).unwrap());
    let Credentials { username, password } = client.credentials().unwrap().clone();

    assert_eq!(post("/api/plugins_list").send().await.unwrap().status(), 302);
    assert_eq!(post("/api/no_such_thing").send().await.unwrap().status(), 404);
    let login = post("/login")
        .form(&[("username", &username), ("password", &password)])
        .send()
        .await
        .unwrap();
    assert_eq!(login.status(), 302);
    let first_cookie = login.headers()["set-cookie"].to_str().unwrap().split(';').next().unwrap();
    let token_request =
        stranger.get(url.join("/api/csrf_token").unwrap()).header("cookie", first_cookie);
    let grant: Value = token_request.send().await.unwrap().json().await.unwrap();
    let stale = post("/api/plugins_list").header("cookie", first_cookie);
    assert_eq!(
        stale
            .header("X-CSRF-Token", grant["token"].as_str().unwrap())
            .send()
            .await
            .unwrap()
            .status(),
        403
    );

    let cookies: Vec<_> = client
        .cookies()
        .await
        .unwrap()
        .iter()
        .map(|(name, value)| format!("{name}={value}"))
        .collect();
    let as_a_browser =
        post("/api/plugins_list").header("cookie", cookies.join("; ")).json(&json!({}));
    let unfiltered: Value = as_a_browser.send().await.unwrap().json().await.unwrap();
    assert_eq!(unfiltered["plugins"], json!([]));
    assert!(
        client
            .plugins()
            .await
            .unwrap()
            .iter()
            .any(|plugin| plugin.name == "_memory" && !plugin.is_custom)
    );

    let with_login =
        |password: &str| format!("http://{username}:{password}@{}/some/page", url.authority());
    assert!(Client::attach(&with_login(&password), None).await.unwrap().plugins().await.is_ok());
    let wrong = Client::attach(&with_login("wrong"), None).await.err().unwrap();
    assert_eq!(wrong.message, format!("A0 at {url} refused the login"));
    assert!(
        Client::attach(url.as_str(), None)
            .await
            .err()
            .unwrap()
            .message
            .ends_with("asks for a login")
    );

    for path in ["http://127.0.0.1:9/", "//127.0.0.1:9/", "/\\127.0.0.1:9/", "api/health"] {
        assert!(
            client
                .request(&Request::get(path))
                .await
                .unwrap()
                .unwrap_err()
                .message
                .contains("not a path")
        );
    }
}

async fn a_whole_cycle_leaves_only_empty_folders(a0: &Instance) {
    let client = a0.client();
    a0.container().take_snapshot().await.unwrap();
    install(a0, "cycle", &[("api/ping.py", HANDLER), ("default_config.yaml", "a: 1")])
        .await
        .unwrap();
    client.save_config("cycle", &json!({ "a": 2 })).await.unwrap().unwrap();
    assert_eq!(post(a0, "/api/plugins/cycle/ping", json!({})).await.status, 200);
    client.uninstall("cycle").await.unwrap().unwrap();

    let changes = a0.changes().await.unwrap();
    let in_a0 = changes
        .files
        .iter()
        .filter(|file| file.path.starts_with("/a0/") && !file.path.starts_with("/a0/logs/"));
    let left: Vec<_> = in_a0.map(|file| (file.path.as_str(), file.change)).collect();
    assert_eq!(
        left,
        [("/a0/tmp/plugin_installs", Change::Added), ("/a0/tmp/plugin_uploads", Change::Added)]
    );
    assert_eq!(changes.packages, []);
}

async fn refuses_bad_archives(a0: &Instance) {
    for (archive, error) in [
        (b"text".to_vec(), "Installation failed: File is not a zip file"),
        (zip(&[("README.md", "")]), "No plugin.yaml found in the uploaded archive"),
        (zip(&[("plugin.yaml", "title: x")]), "plugin.yaml is missing required field 'name'"),
        (zip(&[("plugin.yaml", "name: [")]), "Installation failed: while parsing"),
        (
            zip(&[("plugin.yaml", "name: bad\nversion: 1.0")]),
            "1 validation error for PluginMetadata",
        ),
        (
            zip(&[("plugin.yaml", "name: bad"), ("../x.txt", "")]),
            "Unsafe path in archive: ../x.txt",
        ),
        (
            zip(&[("plugin.yaml", "name: bad"), ("hooks.py", "def (")]),
            "Installation failed: invalid syntax",
        ),
    ] {
        let refusal = a0.client().install("bad", &archive).await.unwrap().unwrap_err();
        assert!(refusal.message.starts_with(error), "{refusal}");
    }
    assert_eq!(custom_plugins(a0).await, [""; 0]);
}

async fn installs_files_one_for_one(a0: &Instance) {
    let files = [
        ("deep/er/plugin.yaml", "name: nested"),
        ("deep/er/.dot", ""),
        ("deep/er/run.sh", ""),
        ("outside", ""),
    ];
    let installed = a0.client().install("nested", &zip(&files)).await.unwrap().unwrap();
    assert_eq!(installed, Installed { name: "nested".into(), path: "usr/plugins/nested".into() });
    let listing = sh(a0, "cd /a0/usr/plugins/nested; test ! -x run.sh; LC_ALL=C ls -A").await;
    assert_eq!(listing, ".dot\nplugin.yaml\nrun.sh\n");

    assert_eq!(
        install(a0, "nested", &[]).await.unwrap_err().message,
        "Plugin 'nested' is already installed"
    );
    assert!(install(a0, ".hidden", &[]).await.unwrap_err().message.contains("never list"));
    a0.client().uninstall("nested").await.unwrap().unwrap();
}

async fn caches_a_failed_hook(a0: &Instance) {
    let broken = [
        ("plugin.yaml", "name: hooked"),
        ("hooks.py", "def install():\n    raise RuntimeError('boom')\n"),
    ];
    let fixed = [("plugin.yaml", "name: hooked"), ("hooks.py", "def install():\n    pass\n")];

    // A0's file watcher may clear the cache a moment later, so only the stand-in fails for certain.
    assert_eq!(upload(a0, &broken).await["error"], "Installation failed: boom");
    if a0.image().stand_in {
        assert_eq!(upload(a0, &fixed).await["error"], "Installation failed: boom");
    }

    assert_eq!(
        a0.client().install("hooked", &zip(&broken)).await.unwrap().unwrap_err().message,
        "Installation failed: boom"
    );
    a0.client().install("hooked", &zip(&fixed)).await.unwrap().unwrap();
    a0.client().uninstall("hooked").await.unwrap().unwrap();
    assert_eq!(custom_plugins(a0).await, [""; 0]);
}

async fn answers_while_a_hook_runs(a0: &Instance) {
    let hook = "import os, time
def install():
    open('/tmp/waiting', 'w').close()
    while os.path.exists('/tmp/waiting'):
        time.sleep(0.05)
";
    let meanwhile = async {
        sh(a0, "until [ -e /tmp/waiting ]; do sleep 0.05; done").await;
        a0.check_alive().await.unwrap();
        sh(a0, "rm /tmp/waiting").await;
    };
    let files = [("hooks.py", hook)];
    tokio::join!(install(a0, "patient", &files), meanwhile).0.unwrap();
    a0.client().uninstall("patient").await.unwrap().unwrap();
}

async fn creates_folders_for_absent_plugins(a0: &Instance) {
    let client = a0.client();
    assert_eq!(
        client.set_enabled("ghost", false).await.unwrap().unwrap_err().message,
        "the plugin `ghost` is not installed"
    );
    assert!(client.save_config("ghost", &json!({})).await.unwrap().is_err());
    sh(a0, "test ! -e /a0/usr/plugins/ghost").await;

    assert_eq!(act(a0, "toggle_plugin", "ghost", json!({ "enabled": false })).await.status, 200);
    assert_eq!(
        install(a0, "ghost", &[]).await.unwrap_err().message,
        "Plugin 'ghost' is already installed"
    );
    assert_eq!(act(a0, "delete_plugin", "ghost", json!({})).await.status, 404);
    sh(a0, "rm -r /a0/usr/plugins/ghost").await;
}

async fn replaces_configuration(a0: &Instance) {
    let client = a0.client();
    install(a0, "tuned", &[("default_config.yaml", "a: 1\nb: 2")]).await.unwrap();
    assert_eq!(client.default_config("tuned").await.unwrap(), Ok(json!({ "a": 1, "b": 2 })));
    assert_eq!(client.config("tuned").await.unwrap(), Ok(json!({ "a": 7, "b": 2 })));
    client.save_config("tuned", &json!({ "a": 5 })).await.unwrap().unwrap();
    assert_eq!(client.config("tuned").await.unwrap(), Ok(json!({ "a": 5 })));
    client.delete_config("tuned").await.unwrap().unwrap();
    assert_eq!(client.config("tuned").await.unwrap(), Ok(json!({ "a": 7, "b": 2 })));

    install(a0, "quiet", &[("default_config.yaml", "# nothing")]).await.unwrap();
    assert_eq!(act(a0, "get_config", "quiet", json!({})).await.status, 500);
    assert_eq!(client.config("quiet").await.unwrap(), Ok(json!({})));

    install(a0, "loud", &[("hooks.py", "def get_plugin_config():\n    None.items()\n")])
        .await
        .unwrap();
    assert!(client.config("loud").await.unwrap().unwrap_err().message.contains("AttributeError"));
    for name in ["tuned", "quiet", "loud"] {
        client.uninstall(name).await.unwrap().unwrap();
    }
}

/// What the rule `use/pages` looks for in the web UI, and asks of the API.
async fn has_a_settings_dialog_with_scopes(a0: &Instance) {
    let client = a0.client();
    let dialog = ["__pluginSettingsContext", "plugin-settings-body", "@click=\"context.save()\""];
    let store = ["async openConfig(", "perAgentConfig", "agentProfiles", "agentProfileKey"];
    for (path, parts) in [
        ("/components/plugins/plugin-settings.html", &dialog[..]),
        ("/components/plugins/plugin-settings-store.js", &store),
        ("/js/modals.js", &["modal-bd", "function openModal(", "function closeModal("]),
    ] {
        let file = client.request(&Request::get(path)).await.unwrap().unwrap();
        assert!(
            parts.iter().all(|part| file.text().contains(part)),
            "{path} lacks one of {parts:?}"
        );
    }

    install(a0, "scoped", &[("default_config.yaml", "a: 1\n")]).await.unwrap();
    let ask = async |action: &str, profile: &str| {
        let call = json!({
            "action": action, "plugin_name": "scoped", "agent_profile": profile, "settings": { "a": 2 },
        });
        let answer = post(a0, "/api/plugins", call).await;
        serde_json::from_str::<Value>(&answer.text()).unwrap()["data"].take()
    };
    assert_eq!(ask("get_config", "developer").await, json!({ "a": 1 }));
    ask("save_config", "developer").await;
    assert_eq!(ask("get_config", "developer").await, json!({ "a": 2 }));
    assert_eq!(ask("get_config", "").await, json!({ "a": 1 }));
    client.uninstall("scoped").await.unwrap().unwrap();
}

async fn a_disabled_plugin_still_answers(a0: &Instance) {
    let (client, page) = (a0.client(), "usr/plugins/dimmed/extensions/webui/sidebar-end/x.html");
    let is_offered = async || {
        let query = json!({ "extension_point": "sidebar-end", "filters": ["*.html"] });
        post(a0, "/api/load_webui_extensions", query).await.text().contains(page)
    };
    let status =
        async |path: &str| client.request(&Request::get(path)).await.unwrap().unwrap().status;
    install(
        a0,
        "dimmed",
        &[("api/ping.py", HANDLER), ("extensions/webui/sidebar-end/x.html", "<p>")],
    )
    .await
    .unwrap();
    assert!(is_offered().await);
    assert_eq!(status("/plugins/dimmed/plugin.yaml").await, 403);
    let failure = post(a0, "/api/plugins/dimmed/ping", json!({ "by": 0 })).await;
    assert!(failure.status == 500 && failure.text().contains("ZeroDivisionError"));

    client.set_enabled("dimmed", false).await.unwrap().unwrap();
    assert!(
        client
            .plugins()
            .await
            .unwrap()
            .iter()
            .any(|it| it.name == "dimmed" && it.toggle_state == "disabled")
    );
    assert!(!is_offered().await);
    assert_eq!(status(&format!("/{page}")).await, 200);
    assert_eq!(post(a0, "/api/plugins/dimmed/ping", json!({})).await.text(), r#"{"half": 5.0}"#);

    client.uninstall("dimmed").await.unwrap().unwrap();
    assert_eq!(status(&format!("/{page}")).await, 404);
    assert_eq!(post(a0, "/api/plugins/dimmed/ping", json!({})).await.status, 404);
}

async fn installs_code_that_cannot_load(a0: &Instance) {
    let (client, bad) = (a0.client(), "import no_such_module");
    install(a0, "lame", &[("extensions/python/agent_init/_90_lame.py", bad), ("api/ping.py", bad)])
        .await
        .unwrap();
    assert!(client.create_chat().await.unwrap().unwrap_err().message.contains("no_such_module"));
    let failure = post(a0, "/api/plugins/lame/ping", json!({})).await;
    assert!(failure.status == 500 && !failure.text().contains("no_such_module"));

    client.uninstall("lame").await.unwrap().unwrap();
    let chat = client.create_chat().await.unwrap().unwrap();
    client.remove_chat(&chat).await.unwrap().unwrap();
}

async fn says_404_for_a_plugin_that_stays(a0: &Instance) {
    let hook = "import os\ndef uninstall():\n    os.remove('/tmp/permit')\n";
    install(a0, "clingy", &[("hooks.py", hook)]).await.unwrap();
    assert!(
        a0.client().uninstall("clingy").await.unwrap().unwrap_err().message.starts_with("HTTP 404")
    );
    assert_eq!(custom_plugins(a0).await, ["clingy"]);

    a0.container().write_file("/tmp/permit", b"").await.unwrap();
    assert_eq!(a0.client().uninstall("clingy").await.unwrap(), Ok(()));
    assert_eq!(
        a0.client().uninstall("clingy").await.unwrap(),
        Ok(()),
        "one that is absent is no refusal"
    );
}

async fn forgets_sessions_but_not_plugins_on_restart(a0: &Instance) {
    let other = Client::attach(a0.client().url().as_str(), a0.client().credentials().cloned())
        .await
        .unwrap();
    let old_cookies = other.cookies().await.unwrap();
    install(a0, "lasting", &[]).await.unwrap();
    a0.restart(&drop).await.unwrap();

    assert_eq!(custom_plugins(a0).await, ["lasting"]);
    other.uninstall("lasting").await.unwrap().unwrap();
    assert_ne!(other.cookies().await.unwrap(), old_cookies);
}

async fn deletes_a_built_in_with_its_namesake(a0: &Instance) {
    assert!(install(a0, "_memory", &[]).await.unwrap_err().message.contains("name of a built-in"));
    assert_eq!(upload(a0, &[("plugin.yaml", "name: _memory")]).await["success"], true);
    assert_eq!(act(a0, "delete_plugin", "_memory", json!({})).await.status, 200);
    sh(a0, "test ! -e /a0/plugins/_memory").await;
}

async fn install(a0: &Instance, name: &str, files: &[(&str, &str)]) -> Answer<Installed> {
    let manifest = format!("name: {name}");
    a0.client()
        .install(name, &zip(&[&[("plugin.yaml", manifest.as_str())], files].concat()))
        .await
        .unwrap()
}

/// Installs without the client's precautions.
async fn upload(a0: &Instance, files: &[(&str, &str)]) -> Value {
    let part = "--cut\r\nContent-Disposition: form-data; name=";
    let head = format!(
        "{part}\"action\"\r\n\r\ninstall_zip\r\n{part}\"plugin_file\"; filename=\"x.zip\"\r\n\r\n"
    );
    let request = Request {
        method: "POST".into(),
        path: "/api/plugins/_plugin_installer/plugin_install".into(),
        headers: vec![("content-type".into(), "multipart/form-data; boundary=cut".into())],
        body: [head.as_bytes(), &zip(files), b"\r\n--cut--\r\n"].concat(),
    };
    let response = a0.client().request(&request).await.unwrap().unwrap();
    assert_eq!(response.status, 200, "the installer says 200 even when it fails");
    serde_json::from_slice(&response.body).unwrap()
}

async fn act(a0: &Instance, action: &str, name: &str, mut fields: Value) -> Response {
    fields["action"] = action.into();
    fields["plugin_name"] = name.into();
    post(a0, "/api/plugins", fields).await
}

async fn post(a0: &Instance, path: &str, body: Value) -> Response {
    a0.client().request(&Request::post(path, &body)).await.unwrap().unwrap()
}

async fn custom_plugins(a0: &Instance) -> Vec<String> {
    let plugins = a0.client().plugins().await.unwrap();
    plugins.into_iter().filter(|plugin| plugin.is_custom).map(|plugin| plugin.name).collect()
}
