//! The plugin's `config.json`, read and written without the plugin's hooks.

use a0kit_sdk::Outcome;
use a0kit_sdk::live::exec::{self, Command};
use a0kit_sdk::live::{Value, plugin};

/// The file as it was at some moment.
pub struct SavedConfig(Option<Vec<u8>>);

impl SavedConfig {
    pub fn read() -> Outcome<Self> {
        Ok(Self(exec::read_file(&path())?))
    }

    pub fn of(config: &Value) -> Self {
        Self(Some(config.to_string().into()))
    }

    /// None if nothing is saved, or no mapping.
    pub fn json(&self) -> Option<Value> {
        serde_json::from_slice(self.0.as_ref()?).ok().filter(Value::is_object)
    }

    pub fn write(&self) -> Outcome {
        match &self.0 {
            Some(content) => Command::new(&["tee", &path()]).input(content.clone()).run()?,
            None => Command::new(&["rm", "-f", &path()]).run()?,
        };
        Ok(())
    }
}

fn path() -> String {
    format!("{}/config.json", plugin::folder())
}
