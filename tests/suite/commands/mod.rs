//! Commands, configuration and safe publishing.
