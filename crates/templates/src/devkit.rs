//! The callers of the devkit, which a0kit replaces.

pub const PROJECT: &str = "agent-zero-plugins/agent-zero-plugin-development-testkit/";

/// The release whose callers are described here, as [`crate::workflow::statements`] gives them.
pub const RELEASE: &str = "v2.1.6";

pub const E2E_CALLER: &[&str] = &[
    "name: plugin-e2e",
    "on: pull_request: branches: main",
    "on: pull_request: branches: master",
    "on: workflow_dispatch: inputs: capture_all_traces: default: false",
    "on: workflow_dispatch: inputs: capture_all_traces: type: boolean",
    "permissions: actions: write",
    "permissions: contents: read",
    "permissions: pull-requests: write",
    "jobs: e2e: uses: agent-zero-plugins/agent-zero-plugin-development-testkit/.github/workflows/plugin-e2e.yml",
    "jobs: e2e: with: capture-all-traces: ${{inputs.capture_all_traces||false}}",
    "jobs: e2e: secrets: GHCR_PULL_TOKEN: ${{secrets.GHCR_PULL_TOKEN}}",
    "jobs: e2e: secrets: SKILLS_SYNC_APP_CLIENT_ID: ${{secrets.SKILLS_SYNC_APP_CLIENT_ID}}",
    "jobs: e2e: secrets: SKILLS_SYNC_APP_PRIVATE_KEY: ${{secrets.SKILLS_SYNC_APP_PRIVATE_KEY}}",
];

pub const SYNC_CALLER: &[&str] = &[
    "name: devkit-sync",
    "on: workflow_dispatch",
    "permissions: contents: write",
    "permissions: pull-requests: write",
    "jobs: sync: uses: agent-zero-plugins/agent-zero-plugin-development-testkit/.github/workflows/devkit-sync.yml",
    "jobs: sync: with: devkit-submodule-path: tests/_testkit",
    "jobs: sync: secrets: SKILLS_SYNC_APP_CLIENT_ID: ${{secrets.SKILLS_SYNC_APP_CLIENT_ID}}",
    "jobs: sync: secrets: SKILLS_SYNC_APP_PRIVATE_KEY: ${{secrets.SKILLS_SYNC_APP_PRIVATE_KEY}}",
];
