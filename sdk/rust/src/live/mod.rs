//! What a hook can do with a running Agent Zero.
