//! The publisher alone, on sites of a few files.
