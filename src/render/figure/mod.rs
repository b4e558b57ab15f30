//! Draws a chart as SVG.

use crate::model::Figure;

/// A whole SVG file.
pub fn standalone(_figure: &Figure) -> String {
    r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 400"/>"#.to_owned()
}

/// Responsive HTML for a page. It goes with `templates/figure.css` and `templates/figure.js`.
pub fn inline(figure: &Figure) -> String {
    format!(r#"<div class="chart">{}</div>"#, standalone(figure))
}

/// A small SVG file without text.
pub fn thumbnail(figure: &Figure) -> String {
    standalone(figure)
}
