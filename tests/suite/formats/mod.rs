//! Containers, files as people save them, and the output of known tools.
