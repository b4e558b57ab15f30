//! Turns experiments and prose into the files of the site.
