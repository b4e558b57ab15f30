//! Figures as SVG, and the files for a paper.
