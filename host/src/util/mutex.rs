//! Locking without a panic.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks data that stays valid even if another holder panicked.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
