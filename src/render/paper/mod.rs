//! Files for a paper: PDF figures, LaTeX tables, named numbers and an appendix.
