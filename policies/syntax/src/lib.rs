//! The `syntax` component.
