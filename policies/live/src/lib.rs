//! The `live` component.
