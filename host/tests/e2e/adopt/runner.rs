//! A step of a GitHub workflow, with real Git and a0kit, and a `gh` that only takes notes.

use serde_json::Value;

use crate::support::{Output, Sandbox};

/// Notes the call, and answers with the first file in `answers/` whose name is one of its words.
const FAKE: &str = r#"#!/bin/bash
echo "$*" >>"$RUNNER_TEMP/calls"
[[ "$*" != *${REFUSE:-refused}* ]] || exit 1
for word; do [ ! -f "$RUNNER_TEMP/answers/${word##*/}" ] || exec cat "$RUNNER_TEMP/answers/${word##*/}"; done
"#;

/// What GitHub gives a step.
pub struct Runner(pub Sandbox);

impl Runner {
    pub fn new() -> Self {
        let temp = Sandbox::empty().with("bin/gh", FAKE).with("bin/skopeo", FAKE);
        temp.sh("chmod +x bin/*");
        Self(temp)
    }

    pub fn answer(&self, word: &str, pages: &[Value]) {
        self.0.write(
            &format!("answers/{word}"),
            pages.iter().map(Value::to_string).collect::<String>(),
        );
    }

    pub fn step(&self, workspace: &Sandbox, script: &str) -> Output {
        ["calls", "output", "summary"].iter().for_each(|file| self.0.write(file, ""));
        workspace.shell(&format!(
            "export RUNNER_TEMP={}
            export PATH=$RUNNER_TEMP/bin:$CHECKOUT/.github/scripts:$PATH
            export GITHUB_OUTPUT=$RUNNER_TEMP/output GITHUB_STEP_SUMMARY=$RUNNER_TEMP/summary
            export GITHUB_SERVER_URL=file://$RUNNER_TEMP GITHUB_REPOSITORY=o/r GITHUB_RUN_ID=7
            export COMMAND=check PATHS=. IMAGES= ARGUMENTS= ARTIFACT_NAME=
            {script}",
            self.0.path("").display()
        ))
    }

    /// The last step's calls of `gh` that have this in them.
    pub fn calls(&self, part: &str) -> Vec<String> {
        self.0.read("calls").lines().filter(|call| call.contains(part)).map(Into::into).collect()
    }

    pub fn output(&self, name: &str) -> String {
        let outputs = self.0.read("output");
        let value = outputs.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('='));
        value.unwrap_or_default().into()
    }
}
