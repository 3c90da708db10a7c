use a0kit_sdk::live::{self, expect_eq, json, plugin};

/// The handler greets with the case's word, or else with the default one.
fn verify() -> live::Result {
    let config = live::case_config();
    let greeting = config["greeting"].as_str().unwrap_or("Hello");
    let reply = plugin::call("greet", &json!({ "name": "Ada" }))?;
    expect_eq("the greeting", &reply["text"], format!("{greeting}, Ada!"))
}

a0kit_sdk::export_hook!(verify);
