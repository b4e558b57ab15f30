//! Draws a chart as SVG, for a page, a file of its own or a paper.
//!
//! Each panel is drawn once as a [`SvgPiece`]. A file sets the pieces on a grid under the legend. A page gives
//! each an `<svg>` of its own, so that they can fall into one column on a phone without shrinking.

mod canvas;
mod clip;
mod curves;
mod file;
mod geometry;
mod grid;
mod heatmap;
mod labels;
mod lanes;
mod legend;
mod looks;
mod numerals;
mod palette;
mod panel;
mod plot;
mod print;
mod rows;
#[cfg(test)]
pub mod samples;
mod scale;
mod slot;
mod style;
#[cfg(test)]
mod tests;
mod text;
mod ticks;

use canvas::{Medium, escape};
pub use file::PIXELS_PER_INCH;
use file::{DEFAULTS, file, has_legend_below, height_of_panels};
use legend::LegendDrawing;
use looks::Looks;
pub use palette::Palette;
use panel::Grid;
pub use print::pages;
use slot::SvgPiece;
pub use text::{Font, font_files, has_glyph};

use crate::model::{Figure, PaperWidths, number};

const WIDTH: f64 = 768.0;
/// A panel wider than this is drawn a second time for phones.
const PHONE_WIDTH: f64 = WIDTH / 2.0;
/// Stands for a panel in [`Drawing::frame`]. `templates/report.js` knows it too.
const PANEL_MARK: &str = "<panel/>";

/// A figure laid out for the screen.
pub struct Drawing<'a> {
    figure: &'a Figure,
    looks: Looks,
    legend: SvgPiece,
    grid: Grid,
    panels: Vec<SvgPiece>,
}

impl<'a> Drawing<'a> {
    pub fn new(figure: &'a Figure) -> Self {
        let (chart, looks) = (&figure.chart, Looks::new(&figure.chart, Medium::Screen));
        let asked = chart.layout.width.map(|width| PaperWidths::default().inches(Some(width)) * PIXELS_PER_INCH);
        let width = asked.map_or(WIDTH, |asked| asked.floor().min(WIDTH));
        let legend = LegendDrawing::new(chart, &looks).draw(width, Medium::Screen);
        let grid = Grid::new(chart, width, Medium::Screen);
        let panels = grid.draw_to_height(&chart.panels, &looks, height_of_panels(figure, &legend));
        Self { figure, looks, legend, grid, panels }
    }

    /// A whole SVG file.
    pub fn standalone(&self) -> String {
        self.file_of(&self.panels)
    }

    /// That file without its panels, which a page already holds.
    pub fn frame(&self) -> String {
        let marks: Vec<SvgPiece> =
            self.panels.iter().map(|panel| SvgPiece { markup: PANEL_MARK.into(), ..*panel }).collect();
        self.file_of(&marks)
    }

    fn file_of(&self, panels: &[SvgPiece]) -> String {
        file(self.figure, &self.legend, &panels.chunks(self.grid.columns).collect::<Vec<_>>(), 12.0)
    }

    /// HTML for a page that has `templates/figure.css` and `templates/figure.js`. It holds no ids.
    pub fn inline(&self) -> String {
        let mut html =
            String::with_capacity(2048 + 2 * self.panels.iter().map(|panel| panel.markup.len()).sum::<usize>());
        html += r#"<div class="chart">"#;
        let legend = LegendDrawing::new(&self.figure.chart, &self.looks).html();
        let (above, below) = if has_legend_below(self.figure) { ("", &*legend) } else { (&*legend, "") };
        html += above;
        if self.grid.panel_width <= PHONE_WIDTH {
            self.push_panels(&mut html, &format!("chart-of-{}", self.grid.columns), &self.panels);
        } else {
            let panels = &self.figure.chart.panels;
            let narrow =
                Grid::of_columns(panels, 1, PHONE_WIDTH - 24.0, Medium::Screen, false).draw(panels, &self.looks);
            self.push_panels(&mut html, "chart-wide", &self.panels);
            self.push_panels(&mut html, "chart-narrow", &narrow);
        }
        html + below + "</div>"
    }

    fn push_panels(&self, html: &mut String, class: &str, panels: &[SvgPiece]) {
        let alt = escape(&self.figure.alt);
        // A page shows a whole figure a fifth larger than it is drawn.
        let width = Some(self.legend.width).filter(|width| *width < WIDTH);
        let style = width.map(|width| format!(r#" style="max-width:{:.0}px""#, width * 1.2)).unwrap_or_default();
        *html += &format!(r#"<div class="chart-panels {class}"{style} role="img" aria-label="{alt}">"#);
        for SvgPiece { markup, width, height, .. } in panels {
            let [width, height] = [*width, *height].map(number::exact);
            html.extend(["<svg viewBox=\"0 0 ", &width, " ", &height, "\" ", &DEFAULTS, ">", markup, "</svg>"]);
        }
        *html += "</div>";
    }
}

/// A small SVG file of the first panel's marks, without text or background.
pub fn thumbnail(figure: &Figure) -> String {
    const SHAPE: f64 = 0.6;
    let first = figure.chart.panels.get(..1).unwrap_or_default();
    let grid = Grid {
        columns: 1,
        panel_width: 270.0,
        plot_height: 116.0,
        is_height_set: false,
        is_compact: false,
        medium: Medium::Thumbnail,
    };
    let SvgPiece { markup, plot, .. } =
        grid.draw(first, &Looks::new(&figure.chart, Medium::Thumbnail)).pop().unwrap_or_default();
    let (left, top, width) = (plot.left - 6.0, plot.top - 6.0, plot.width() + 12.0);
    let height = (plot.height() + 12.0).min(width);
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="200" height="{}" viewBox="{left:.0} {top:.0} {width:.0} {height:.0}" {}>{markup}</svg>"#,
        200.0 * SHAPE,
        *DEFAULTS,
    ) + "\n"
}
