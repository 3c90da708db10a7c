//! The `repository` component.
