//! The `steps` component.
