//! Rules about behaviour scenarios: their features, their step code and their documents.

pub mod gherkin;
