//! One module per rule.

pub mod copied_lifecycle;
pub mod empty_scenario;
pub mod impure_step;
pub mod misplaced_file;
pub mod missing_spec_doc;
pub mod no_features;
pub mod outcome_tag;
pub mod swallowed_failure;
pub mod syntax;
pub mod too_many_features;
pub mod unexercised_behaviour;
pub mod unknown_behaviour;
pub mod untraced_behaviour;
pub mod untracked_skip;

use a0kit_sdk::{Level, Levels};

/// A requirement of the standard that is sound advice for any plugin with scenarios.
const RECOMMENDED: Levels = Levels::new(Level::Warn, Level::Error);
/// A requirement of the standard that other plugins need not meet.
const STANDARD_ONLY: Levels = Levels::new(Level::Off, Level::Error);
/// What the standard asks for and only reports.
const HOUSE_STYLE: Levels = Levels::new(Level::Off, Level::Warn);

/// Where the examples put their feature.
const FEATURE: &str = "tests/e2e/features/share.feature";
/// A feature for the examples, with which no rule finds fault.
const SOUND: &str = "\
Feature: Sharing
  Scenario: A link is copied  # BEH-1
    When I share the chat
    Then its link is on my clipboard
";
