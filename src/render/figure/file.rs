//! Puts a legend and panels together as one SVG file.

use std::sync::LazyLock;

use super::canvas::escape;
use super::grid::{ROW_GAP, row_height};
use super::slot::SvgPiece;
use super::style::Ink;
use super::text::Font;
use crate::model::{Figure, LegendPlace, number};

/// Brings the smallest text to just over the 7 pt that publishers ask for.
pub const PIXELS_PER_INCH: f64 = 72.0 * Font::SMALL.size / 7.05;

/// What every element inherits.
pub static DEFAULTS: LazyLock<String> = LazyLock::new(|| {
    let (ink, size) = (Ink::TEXT.colour, Font::PLAIN.size);
    format!(r#"fill="{ink}" font-size="{size}" text-anchor="middle" stroke-linejoin="round""#)
});

pub fn has_legend_below(figure: &Figure) -> bool {
    figure.chart.layout.legend == Some(LegendPlace::Bottom)
}

/// What the legend leaves of the height that the author set.
pub fn height_of_panels(figure: &Figure, legend: &SvgPiece) -> Option<f64> {
    let taken = if legend.height > 0.0 { legend.height + ROW_GAP } else { 0.0 };
    figure.chart.layout.height.map(|inches| (inches * PIXELS_PER_INCH).floor() - taken)
}

/// An SVG file with the legend and rows of panels.
pub fn file(figure: &Figure, legend: &SvgPiece, rows: &[&[SvgPiece]], margin: f64) -> String {
    let mut placed = Vec::new();
    let mut bottom = margin;
    let mut rows = rows.to_vec();
    rows.insert(if has_legend_below(figure) { rows.len() } else { 0 }, std::slice::from_ref(legend));
    for row in rows.into_iter().filter(|row| row_height(row) > 0.0) {
        let top = if placed.is_empty() { bottom } else { bottom + ROW_GAP };
        let lefts = row.iter().scan(margin, |left, piece| Some(std::mem::replace(left, *left + piece.width)));
        placed.extend(lefts.zip(row).map(|(left, piece)| (left, top, piece)));
        bottom = top + row_height(row);
    }
    let (width, height) = (legend.width + 2.0 * margin, (bottom + margin).max(1.0));
    let [width, height] = [width, height].map(number::exact);
    let mut svg = format!(
        concat!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img" "#,
            r#"font-family="Helvetica, Arial, sans-serif" {2}><title>{3}</title><desc>{4}</desc>"#,
            r#"<rect width="{0}" height="{1}" fill="{5}"/>"#,
        ),
        width,
        height,
        *DEFAULTS,
        escape(&figure.title),
        escape(&figure.alt),
        Ink::PAPER.colour,
    );
    svg.reserve(placed.iter().map(|(.., piece)| piece.markup.len() + 64).sum());
    for (left, top, piece) in placed {
        let [left, top] = [left, top].map(number::exact);
        svg.extend(["\n<g transform=\"translate(", &left, " ", &top, ")\">", &piece.markup, "</g>"]);
    }
    svg + "\n</svg>\n"
}
