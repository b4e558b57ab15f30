//! What an author says of an experiment, and the gates of `check`.
