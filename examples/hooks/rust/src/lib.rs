use a0kit_sdk::live::{self, expect_eq, http, lifecycle};

fn web_files_are_served() -> live::Result {
    let plugin = lifecycle::plugin_name();
    for path in lifecycle::packaged_files().iter().filter(|path| path.starts_with("webui/")) {
        let reply = http::get(&format!("/plugins/{plugin}/{path}"))?;
        expect_eq(&format!("the status of {path}"), reply.status, 200)?;
    }
    Ok(())
}

a0kit_sdk::export_hook!(web_files_are_served);
