//! Gives each heading an id, and takes out the title.

use pulldown_cmark::{Event, Tag, TagEnd};

use crate::model::{Heading, Piece, Prose, plain_text};

/// An experiment has its title already, so its introduction gives up only a heading that repeats it.
pub fn outline(prose: &mut Prose, given_title: Option<&str>) {
    let mut depth = 0usize;
    for index in 0..prose.pieces.len() {
        if let Some(heading) = named_heading(prose, index).filter(|_| depth == 0) {
            prose.headings.push(heading);
        }
        match prose.pieces[index].0 {
            Piece::Markup(Event::Start(_)) => depth += 1,
            Piece::Markup(Event::End(_)) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    let is_title = |heading: &Heading| {
        heading.piece == 0 && heading.level == 1 && given_title.is_none_or(|given| given == heading.text)
    };
    if prose.headings.first().is_some_and(is_title) {
        let length = heading_length(prose, 0) + 1;
        prose.start = prose.pieces.drain(..length).map(|(_, range)| range.end).max().unwrap_or(0);
        prose.title = Some(prose.headings.remove(0));
        prose.headings.iter_mut().for_each(|heading| heading.piece -= length);
    }
}

/// If a heading starts at this piece, sees that it has an id.
fn named_heading(prose: &mut Prose, piece: usize) -> Option<Heading> {
    let Piece::Markup(Event::Start(Tag::Heading { .. })) = prose.pieces[piece].0 else { return None };
    let text = plain_text(&prose.pieces[piece..piece + heading_length(prose, piece)]);
    let Piece::Markup(Event::Start(Tag::Heading { id, level, .. })) = &mut prose.pieces[piece].0 else { return None };
    let id = id.get_or_insert_with(|| prose.anchors.claim_like(&slug(&text)).into());
    Some(Heading { id: id.to_string(), text, level: *level as usize, piece })
}

fn heading_length(prose: &Prose, start: usize) -> usize {
    let is_end = |piece: &Piece| matches!(piece, Piece::Markup(Event::End(TagEnd::Heading(_))));
    prose.pieces[start..].iter().position(|(piece, _)| is_end(piece)).unwrap_or(0)
}

/// As GitHub makes it, so that a link to a heading works in both outputs.
fn slug(text: &str) -> String {
    let kept = text.chars().filter(|c| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_'));
    let slug: String = kept.flat_map(char::to_lowercase).map(|c| if c == ' ' { '-' } else { c }).collect();
    if slug.is_empty() { "section".to_owned() } else { slug }
}
