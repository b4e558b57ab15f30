//! From files to datasets.
