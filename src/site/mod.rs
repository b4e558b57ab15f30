//! Turns experiments and prose into the files of the site.

use rayon::prelude::*;

use crate::diagnostic::Diagnostic;
use crate::model::{Exhibit, OutputFile, Page, SiteSettings, Skipped};
use crate::render;
use crate::shape::Group;

/// Stages every file of the site, and returns the warnings.
pub fn render(
    settings: &SiteSettings,
    groups: Vec<Group>,
    skipped: &[Skipped],
    study: &(dyn Fn(&Group) -> Result<Page, Diagnostic> + Sync),
    stage: &(dyn Fn(OutputFile) -> Result<(), Diagnostic> + Sync),
) -> Result<Vec<Diagnostic>, Diagnostic> {
    let write = |path: String, text: String| stage(OutputFile { path, bytes: text.into_bytes() });
    let experiment = |group: Group| {
        let page = study(&group)?;
        let id = &page.experiment.id;
        write(format!("{id}/data.json"), render::data_json(&page))?;
        write(format!("{id}/index.md"), render::markdown_summary(&page))?;
        let mut html = String::from("<!doctype html><meta charset=utf-8>");
        for exhibit in page.exhibits() {
            let sheet = match exhibit {
                Exhibit::Table(table) => &table.data,
                Exhibit::Figure(figure) => {
                    write(
                        format!("{id}/figures/{}.svg", figure.id),
                        render::figure::Drawing::new(figure).standalone(),
                    )?;
                    html += &format!("<p><img src=\"figures/{}.svg\">", figure.id);
                    &figure.data
                }
            };
            write(format!("{id}/tables/{}.csv", exhibit.id()), render::csv(sheet))?;
        }
        write(format!("{id}/index.html"), html)?;
        Ok((page.experiment.id, page.experiment.title))
    };
    let listed: Vec<Result<_, Diagnostic>> = groups.into_par_iter().map(experiment).collect();
    let listed: Vec<_> = listed.into_iter().collect::<Result<_, _>>()?;
    write("site.json".into(), render::site_json(listed.iter().map(|(id, title)| (&**id, &**title)), skipped))?;
    for path in ["index.html", "index.md", "404.html", ".nojekyll"] {
        write(path.into(), settings.title.clone())?;
    }
    Ok(Vec::new())
}
