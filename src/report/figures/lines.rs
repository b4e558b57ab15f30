//! Curves over a sweep, with bands.

use super::axis::{self, SweepAxis, ValueAxis};
use super::legend::Legend;
use super::marks;
use crate::analysis::thinning::{MOST_POINTS, thinned};
use crate::model::{Figure, FigureKind, Limit, Marks, Panel, Point, PointShape, Progression, Series, number};
use crate::report::frame::Arrangement;
use crate::report::{labels, words};

/// A curve over time or steps with more points than this has no markers.
const MOST_MARKED: usize = 12;
/// A panel draws no more rows without the sweep's setting than this, each as a level line.
const MOST_LEVEL_LINES: usize = 2;

pub fn lines(frame: &Arrangement) -> Option<Figure> {
    let (dataset, sweep) = (frame.dataset, SweepAxis::of(frame)?);
    let (rows, placeless): (Vec<usize>, Vec<usize>) =
        frame.rows.iter().partition(|row| sweep.position(sweep.level(**row)).is_some());
    let legend_frame = Arrangement { rows: rows.into(), ..frame.clone() };
    let legend = Legend::of(&legend_frame);
    let panels = frame.panels().into_iter().filter_map(|(metric, rows)| panel(frame, &legend, &sweep, metric, &rows));
    let mut panels: Vec<Panel> = panels.collect();
    let along = &dataset.dimensions[sweep.dimension];
    let is_long = |series: &&mut Series| {
        along.progression == Some(Progression::Time)
            && series.points.iter().filter(|point| point.value.is_some()).count() > MOST_MARKED
    };
    let mut is_bare = false;
    for series in panels.iter_mut().flat_map(|panel| panel.marks.series_mut()).filter(is_long) {
        series.points.iter_mut().for_each(|point| point.shape = PointShape::Bare);
        is_bare = true;
    }
    let against = labels::noun(along).map(|noun| format!(" against {noun}")).unwrap_or_default();
    let by = words::by(dataset, &[frame.series.as_slice(), &frame.facets].concat());
    let comma = if against.is_empty() || by.is_empty() { "" } else { "," };
    let title = format!("{}{against}{comma}{by}", words::metric_nouns(dataset, &frame.measured()));

    let is_of_one_run = frame.cells().all(|cell| cell.n() == Some(1) && frame.bar(cell).is_none());
    let mut reading = vec![match is_bare || frame.options.smooth.is_some() {
        true if is_of_one_run => "Each line is one run.".to_owned(),
        is_about_lines => marks::explain(frame, if is_about_lines { "Lines" } else { "Points" }, Some("bands")),
    }];
    if frame.groups(&[frame.series.as_slice(), &frame.facets].concat()).iter().any(|rows| rows.len() > MOST_POINTS) {
        reading.push(format!("Long curves are thinned to {MOST_POINTS} points that keep their peaks and dips."));
    }
    if !sweep.is_numeric {
        reading.push("Points stand evenly in their order.".into());
    }
    if !placeless.is_empty() {
        let rows = number::counted(placeless.len(), "row");
        let noun = labels::noun(along).unwrap_or_else(|| "position".to_owned());
        reading.push(format!("Without a {noun}, {rows} can be shown only as a level line, or not at all."));
    }
    let figure = super::assemble(frame, FigureKind::Line, &title, reading, legend.chart(panels))?;
    Some(super::of_cells(frame, figure))
}

fn panel(frame: &Arrangement, legend: &Legend, sweep: &SweepAxis, metric: usize, rows: &[usize]) -> Option<Panel> {
    let dataset = frame.dataset;
    let value_axis = ValueAxis::of(frame, metric, rows);
    let has_mark =
        |row: &usize| dataset.rows.at(*row).value(metric).is_some() || dataset.rows.at(*row).failed.is_some();
    let (placed, placeless): (Vec<usize>, Vec<usize>) =
        rows.iter().copied().filter(has_mark).partition(|row| sweep.position(sweep.level(*row)).is_some());
    let mut levels: Vec<usize> = placed.iter().map(|row| sweep.level(*row)).collect();
    levels.sort_unstable();
    // A level that few series have is no part of the grid, so the others have no hole there.
    let commonest = levels.chunk_by(usize::eq).map(<[usize]>::len).max()?;
    let grid: Vec<usize> =
        levels.chunk_by(usize::eq).filter(|same| same.len() * 2 >= commonest).map(|same| same[0]).collect();
    levels.dedup();

    let curve = |(entry, mut rows): (Option<usize>, Vec<usize>)| {
        rows.sort_by_key(|row| sweep.level(*row));
        let point = |(level, row): (usize, Option<usize>)| {
            let position = sweep.position(level)?;
            let gap = || Point { position, ..Point::default() };
            Some(row.map_or_else(gap, |row| marks::point(frame, row, metric, &value_axis, position)))
        };
        let stops = if rows.len() > MOST_POINTS {
            let kept = thinned(&rows, |row| dataset.rows.at(row).value(metric));
            kept.into_iter().map(|row| (sweep.level(row), Some(row))).collect()
        } else {
            let mut stops = with_gaps(&rows, &levels, |row| sweep.level(row));
            stops.retain(|(level, row)| row.is_some() || grid.binary_search(level).is_ok());
            stops
        };
        let mut points = Vec::with_capacity(stops.len());
        points.extend(stops.into_iter().filter_map(point));
        Series { entry, points }
    };
    let series = legend.split(&placed).into_iter().map(curve).collect();

    let mut limits = axis::limits(frame, &dataset.metrics[metric], &value_axis.unit);
    if placeless.len() <= MOST_LEVEL_LINES {
        limits.extend(placeless.iter().filter_map(|row| {
            let named = if frame.series.is_empty() { &frame.x } else { &frame.series };
            let value = value_axis.unit.scale(dataset.rows.at(*row).value(metric)?);
            Some(Limit { value, label: marks::category(frame, *row, named) })
        }));
    }
    let title = marks::panel_title(frame, rows);
    Some(Panel { title, x: sweep.axis(&levels), y: value_axis.axis, marks: Marks::Lines(series), limits })
}

/// A hole in the panel's grid breaks the line. A series that was swept over other levels has no holes.
fn with_gaps(rows: &[usize], levels: &[usize], level: impl Fn(usize) -> usize) -> Vec<(usize, Option<usize>)> {
    if rows.len() * 3 < levels.len() * 2 {
        return rows.iter().map(|row| (level(*row), Some(*row))).collect();
    }
    let mut rows = rows.iter().copied().peekable();
    levels.iter().map(|wanted| (*wanted, rows.next_if(|row| level(*row) == *wanted))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_hole_in_the_grid_is_a_gap() {
        assert_eq!(with_gaps(&[0, 1, 3], &[0, 1, 2, 3], |row| row)[2], (2, None));
        assert_eq!(with_gaps(&[0, 2], &[0, 1, 2, 3], |row| row), [(0, Some(0)), (2, Some(2))]);
    }
}
