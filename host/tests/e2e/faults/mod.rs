//! Whatever goes wrong in a run, there is no false pass, no hang, no half-written file and nothing left.

mod cache;
mod disk;
mod every_stage;
mod full_disk;
mod paused;
mod signals;
