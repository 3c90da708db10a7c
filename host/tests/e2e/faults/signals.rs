//! Signals that are repeated, or that are meant to be ignored.

use std::process::Command;

use rustix::process::{Signal, kill_process};

use super::paused::{DEFECT, Defect, Setup, Stage};
use crate::support::through;

#[test]
fn ctrl_c_again_does_not_wait_for_an_engine_that_hangs() {
    let mut paused = Setup::new(Defect::FailingHook).pause_at(Stage::Install);
    let engine = paused.engine.as_ref().unwrap().pid();
    kill_process(engine, Signal::STOP).unwrap();
    let output = paused.a0kit.repeat_ctrl_c();
    kill_process(engine, Signal::CONT).unwrap();
    assert!(!output.exits(130).stderr.contains("no answer within"));
    paused.end(true);
}

#[test]
fn a_hangup_ends_a_run_unless_it_is_under_nohup() {
    for (launcher, code, failed) in [("env", 130, &[][..]), ("nohup", 1, &[DEFECT])] {
        let mut setup = Setup::new(Defect::FailingHook);
        setup.command = through(Command::new(launcher), &setup.command);
        let mut paused = setup.pause_at(Stage::Install);
        kill_process(paused.a0kit.pid(), Signal::HUP).unwrap();
        paused.resume();
        let (output, rules) = paused.end(false);
        output.exits(code);
        assert_eq!(rules, failed);
    }
}
