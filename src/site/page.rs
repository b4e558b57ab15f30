//! Writes the files of one page.

use std::collections::HashMap;

use indexmap::IndexSet;
use rayon::prelude::*;

use super::blueprint::Website;
use super::navigation::{self, PageOutline};
use super::plan::PageKind;
use super::{colours, search};
use crate::diagnostic::{Diagnostic, in_order};
use crate::model::{Exhibit, Inventory, NamedNumber, Page, PaperWidths, Placement, Prose};
use crate::render::paper::{self, PaperPart};
use crate::render::web::{self, Kin, Listing, Markup, NotedCells, PageWriter, Rendered, SharedVariables};
use crate::render::{self, figure};

/// What is kept of a page once its files are staged.
#[derive(Default)]
pub struct WrittenPage {
    pub(super) entry: usize,
    pub listing: Listing,
    pub(super) search: search::SearchRecord,
    pub numbers: Vec<(NamedNumber, usize)>,
    pub paper: Option<PaperPart>,
    pub warnings: Vec<Diagnostic>,
    /// Its HTML without the frame, where a single file is to be made.
    pub content: String,
    /// For that file too: by the path of each figure's SVG, the figure's id and the SVG without its panels.
    pub(super) frames: HashMap<String, (String, String)>,
    /// The names of its figures' series, where the author gave colours.
    pub(super) series: IndexSet<String>,
}

/// What the three kinds of page have in common.
struct Contents<'a> {
    prose: &'a Prose,
    /// In page order.
    exhibits: Vec<&'a Exhibit>,
    unlisted: &'a [Exhibit],
    noted: &'a NotedCells<'a>,
    outline: PageOutline,
    description: Option<&'a str>,
}

impl Website<'_> {
    /// `parts` are the pages that are folded beneath it.
    pub fn write_results(&self, mut page: Page, parts: &[WrittenPage]) -> Result<WrittenPage, Diagnostic> {
        let id = &page.experiment.id;
        let index =
            self.plan.entry_of(id).ok_or_else(|| Diagnostic::new(format!("the site has no place for `{id}`")))?;
        let (mut prose, warnings) = self.texts.resolve(index, Some(&page.experiment))?;
        colours::paint(&self.palette, page.exhibits_mut().chain(&mut prose.exhibits));
        let entry = &self.plan.entries[index];
        let landmarks = navigation::settle_ids(&mut page, prose.anchors.clone());
        let study = entry.part_of().and_then(|id| self.plan.entry_of(id)).map(|study| &self.plan.entries[study]);
        let kin = Kin {
            role: entry.placement.map(|placement| placement.role).unwrap_or_default(),
            study: study.map(|study| (study.stem.as_str(), study.title.as_str())),
            parts: parts.iter().map(|part| &part.listing).collect(),
            unread: entry.placement.map_or(&[], |placement| &placement.unread),
        };
        let (finding, noted) = (page.abstract_text(), NotedCells::new(&page, &prose));
        let contents = Contents {
            prose: &prose,
            exhibits: page.exhibits_with(&prose).collect(),
            unlisted: &page.unlisted,
            noted: &noted,
            outline: navigation::of_experiment(&page, &prose, &landmarks, &kin),
            description: finding.as_deref(),
        };
        let figures: Vec<_> =
            contents.exhibits.iter().copied().chain(&page.unlisted).filter_map(Exhibit::figure).collect();
        let first = page.exhibits().chain(&page.unlisted).find_map(Exhibit::figure);
        let thumbnail = first.map(|figure| (entry.thumbnail_path(), figure::thumbnail(figure)));
        thumbnail.iter().try_for_each(|(path, svg)| self.output.write(path, svg.as_str()))?;

        let shared = SharedVariables::new(&page, &prose, &landmarks, &kin);
        // A thread that finds no page left helps with the files of another's.
        let (data, written) = rayon::join(
            || {
                self.output.stream(&web::data_path(&entry.folder), &|out| {
                    render::write_data(&page, figures.iter().copied(), out)
                })
            },
            || self.write(index, contents, |writer| writer.experiment(&page, &prose, &shared, &kin, &noted)),
        );
        let written = data.and(written)?;
        let listing = Listing {
            id: entry.name.clone(),
            part_of: entry.part_of().map(str::to_owned),
            role: kin.role,
            adds_results: entry.placement.is_some_and(Placement::adds_results),
            setup: page.setup.clone(),
            finding,
            warnings: page
                .notes
                .iter()
                .filter(|note| note.is_warning())
                .map(|note| note.rule.title().to_owned())
                .collect(),
            thumbnail: page.figures().next().and(thumbnail).map(|(path, _)| path),
            ..written.listing
        };
        let written = WrittenPage { listing, search: written.search.with_results(&page), warnings, ..written };
        self.with_paper(written, &prose, |authored, width| paper::experiment(&page, authored, width))
    }

    pub(super) fn prose_page(&self, index: usize) -> Result<WrittenPage, Diagnostic> {
        self.authored(index, |writer, prose| writer.page(prose, &self.plan.entries[index].title))
    }

    pub(super) fn index(&self, listings: &[&Listing], inventory: &Inventory) -> Result<WrittenPage, Diagnostic> {
        self.authored(0, |writer, prose| writer.index(prose, listings, inventory))
    }

    fn authored(
        &self,
        index: usize,
        lay_out: impl Fn(&PageWriter, &Prose) -> Result<Rendered, Diagnostic> + Sync,
    ) -> Result<WrittenPage, Diagnostic> {
        let (prose, warnings) = self.texts.resolved(index);
        let contents = Contents {
            prose,
            exhibits: prose.exhibits.iter().collect(),
            unlisted: &[],
            noted: &NotedCells::default(),
            outline: navigation::of_prose(prose),
            description: None,
        };
        let written =
            WrittenPage { warnings: warnings.clone(), ..self.write(index, contents, |writer| lay_out(writer, prose))? };
        if prose.exhibits.is_empty() {
            return Ok(written);
        }
        let folder = &self.plan.entries[index].folder;
        self.with_paper(written, prose, |authored, width| paper::exhibits(folder, authored, width))
    }

    /// Stages a page in both formats, with its figures and tables.
    fn write(
        &self,
        index: usize,
        Contents { prose, exhibits, unlisted, noted, outline, description }: Contents,
        lay_out: impl Fn(&PageWriter) -> Result<Rendered, Diagnostic> + Sync,
    ) -> Result<WrittenPage, Diagnostic> {
        let (entry, mut frames) = (&self.plan.entries[index], HashMap::new());
        let writer = PageWriter {
            settings: self.settings,
            templates: &self.templates,
            format: Markup::Html,
            stem: &entry.stem,
            folder: &entry.folder,
            exhibits: &HashMap::new(),
            follow: &|written| self.plan.follow(entry, written),
        };
        self.write_exhibits(&entry.folder, &Vec::from_iter(unlisted), &mut HashMap::new())?;
        let charts = self.write_exhibits(&entry.folder, &exhibits, &mut frames)?;
        let parts =
            exhibits.iter().zip(charts).map(|(shown, chart)| (shown.id(), writer.parts_of(shown, chart, noted)));
        let writer = PageWriter { exhibits: &parts.collect(), ..writer };
        let html = || {
            let content = lay_out(&writer)?;
            let content = content.text();
            let framed = self.framed(index, &content, description, &outline)?;
            self.output.write_pieces(&Markup::Html.file(&entry.stem), &writer.filled(&framed.text()))?;
            Ok::<_, Diagnostic>(if self.settings.single_file {
                writer.filled(&content).concat()
            } else {
                String::new()
            })
        };
        let markdown = || {
            let text = lay_out(&PageWriter { format: Markup::Markdown, ..writer })?;
            self.output.write(&Markup::Markdown.file(&entry.stem), text)
        };
        let (markdown, content) = rayon::join(markdown, html);
        let content = content?;
        markdown?;
        let (stem, title) = (entry.stem.clone(), entry.title.clone());
        Ok(WrittenPage {
            entry: index,
            frames,
            series: if self.settings.colours.is_empty() { IndexSet::new() } else { colours::series_names(&exhibits) },
            search: search::SearchRecord::new(&title, prose, outline, &exhibits),
            listing: Listing { stem, title, is_experiment: entry.kind == PageKind::Experiment, ..Listing::default() },
            numbers: prose.numbers.clone(),
            content,
            ..WrittenPage::default()
        })
    }

    /// Stages each exhibit's own files, and gives its chart as HTML. That of a table is empty.
    fn write_exhibits(
        &self,
        folder: &str,
        all: &[&Exhibit],
        frames: &mut HashMap<String, (String, String)>,
    ) -> Result<Vec<String>, Diagnostic> {
        // Drawing and writing are each quicker without the other in between.
        let drawings: Vec<_> = all.par_iter().map(|exhibit| exhibit.figure().map(figure::Drawing::new)).collect();
        let charts =
            drawings.par_iter().map(|drawing| drawing.as_ref().map(figure::Drawing::inline).unwrap_or_default());
        let charts = charts.collect();
        let write = |(exhibit, drawing): (&&Exhibit, Option<figure::Drawing>)| {
            let (id, mut frame) = (exhibit.id(), None);
            if let Some(drawing) = drawing {
                let path = web::svg_path(folder, id);
                self.output.write(&path, drawing.standalone())?;
                frame = self.settings.single_file.then(|| (path, (id.to_owned(), drawing.frame())));
            }
            let sheet = match exhibit {
                Exhibit::Table(table) => &table.data,
                Exhibit::Figure(figure) => &figure.data,
            };
            self.output.stream(&web::csv_path(folder, id), &|out| render::write_csv(sheet, out))?;
            Ok(frame)
        };
        frames.extend(in_order(all.par_iter().zip(drawings).map(write))?.into_iter().flatten());
        Ok(charts)
    }

    fn with_paper(
        &self,
        mut written: WrittenPage,
        prose: &Prose,
        make: impl Fn(&[&Exhibit], PaperWidths) -> Result<PaperPart, Diagnostic>,
    ) -> Result<WrittenPage, Diagnostic> {
        let Some(width) = self.settings.paper_width else { return Ok(written) };
        let mut part = make(&prose.exhibits.iter().collect::<Vec<_>>(), width)?;
        part.files.drain(..).try_for_each(|file| self.output.stage(file))?;
        written.warnings.append(&mut part.warnings);
        Ok(WrittenPage { paper: Some(part), ..written })
    }
}
