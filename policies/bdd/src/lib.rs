//! The `bdd` component.
