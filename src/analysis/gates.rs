//! Evaluates the gates of `check`.
