//! The `facts` component.
