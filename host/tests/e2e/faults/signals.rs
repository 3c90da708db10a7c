//! Signals that are repeated, or that are meant to be ignored.

use std::process::Command;

use rustix::process::{Signal, kill_process};

use super::held::{DEFECT, Setup, Stage};
use crate::support::through;

#[test]
fn ctrl_c_again_does_not_wait_for_an_engine_that_hangs() {
    let mut held = Setup::new().hold_at(Stage::Install);
    let engine = held.engine.as_ref().unwrap().pid();
    kill_process(engine, Signal::STOP).unwrap();
    let ran = held.a0kit.insist_on_ctrl_c();
    kill_process(engine, Signal::CONT).unwrap();
    assert!(!ran.exits(130).stderr.contains("no answer within"));
    held.end(true);
}

#[test]
fn a_hangup_ends_a_run_unless_it_is_under_nohup() {
    for (launcher, code, failed) in [("env", 130, &[][..]), ("nohup", 1, &[DEFECT])] {
        let mut setup = Setup::new();
        setup.command = through(Command::new(launcher), &setup.command);
        let held = setup.hold_at(Stage::Install);
        kill_process(held.a0kit.pid(), Signal::HUP).unwrap();
        held.release();
        let (ran, rules) = held.end(false);
        ran.exits(code);
        assert_eq!(rules, failed);
    }
}
