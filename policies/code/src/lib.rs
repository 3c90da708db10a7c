//! The `code` component.
