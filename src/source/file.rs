//! One file to one document. The content tells the format; the name only says whether a failure is worth a message.

use std::fs::{self, File};
use std::io::{self, Read};

use flate2::read::MultiGzDecoder;
use sha2::{Digest, Sha256};

use super::walk::{Entry, unreadable};
use super::{Document, Limits, json, table, text};
use crate::diagnostic::{Diagnostic, Place};

const RESULT_EXTENSIONS: &str = "json jsonl ndjson csv tsv";
const OTHER_EXTENSIONS: &str = "py pyc ipynb sh bash zsh ps1 bat rs go c h cc cpp cu hpp java kt js mjs ts tsx jsx css \
    html htm xml svg png jpg jpeg gif webp ico pdf tex bib rst toml yaml yml ini cfg conf lock mod sum sql r jl rb lua \
    mk cmake patch diff map zip tar tgz bak swp tmp orig sbatch slurm";
const OTHER_STEMS: &str = "readme license licence copying notice changelog contributing makefile dockerfile \
    requirements package package-lock tsconfig jsconfig composer renovate cmakelists tokenizer tokenizer_config \
    special_tokens_map added_tokens generation_config vocab merges";
/// Enough to tell text from other content.
const HEAD_BYTES: u64 = 4096;
const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];

/// Whether the name says that the file holds data.
pub fn claims_results(name: &str) -> bool {
    is_listed(RESULT_EXTENSIONS, stem_and_extension(name).1)
}

fn is_something_else(name: &str) -> bool {
    let (stem, extension) = stem_and_extension(name);
    is_listed(OTHER_EXTENSIONS, extension) || is_listed(OTHER_STEMS, stem) || name.ends_with('~')
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}

fn stem_and_extension(name: &str) -> (&str, &str) {
    let name = name.rsplit('/').next().unwrap_or(name).trim_end_matches(".gz");
    name.rsplit_once('.').unwrap_or((name, ""))
}

/// The file's document, or none if it holds no results.
pub fn read(entry: &Entry, limits: &Limits) -> Result<Option<Document>, Diagnostic> {
    if !entry.is_named && is_something_else(&entry.name) {
        return Ok(None);
    }
    let is_expected = entry.is_named || claims_results(&entry.name);
    let outcome = bytes_of(entry, limits, is_expected).and_then(|bytes| match bytes {
        Some(bytes) => parse(&entry.name, bytes, limits, is_expected),
        None => Ok(None),
    });
    outcome.map_err(|problem| in_file(problem, &entry.name))
}

/// Readers know a position but no file. They quote no line, since it could hold a secret.
fn in_file(problem: Diagnostic, name: &str) -> Diagnostic {
    let position = problem.place.as_ref().and_then(|place| place.position);
    problem.at(Place { position, ..Place::file(name) })
}

fn bytes_of(entry: &Entry, limits: &Limits, is_expected: bool) -> Result<Option<Vec<u8>>, Diagnostic> {
    let refuse = |problem: Diagnostic| if is_expected { Err(problem) } else { Ok(None) };
    let failed = |error: io::Error| unreadable(&entry.name, &error);
    let metadata = fs::metadata(&entry.path).map_err(failed)?;
    // Opening a pipe would wait for ever.
    if !metadata.is_file() {
        return refuse(Diagnostic::new("is a pipe or a device, not a file").remedy("save its output to a file"));
    }
    let mut file = File::open(&entry.path).map_err(failed)?;
    let mut bytes = Vec::with_capacity(HEAD_BYTES as usize);
    file.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes).map_err(failed)?;
    if text::is_binary(&bytes) && !bytes.starts_with(GZIP_MAGIC) {
        return refuse(not_text());
    }
    if metadata.len() > limits.file_bytes() {
        return Err(limits.too_large("the file is"));
    }
    // What is appended from now on is left for the next build.
    let rest = metadata.len().saturating_sub(bytes.len() as u64);
    bytes.try_reserve_exact(rest as usize).map_err(|_| failed(io::ErrorKind::OutOfMemory.into()))?;
    file.take(rest).read_to_end(&mut bytes).map_err(failed)?;
    Ok(Some(bytes))
}

fn not_text() -> Diagnostic {
    Diagnostic::new("is not a text file").remedy("save the results as JSON, JSON Lines or CSV")
}

/// `is_expected` makes an error of content that is in no known format.
pub fn parse(name: &str, bytes: Vec<u8>, limits: &Limits, is_expected: bool) -> Result<Option<Document>, Diagnostic> {
    let sha256 = Sha256::digest(&bytes).into_iter().flat_map(|byte| [byte >> 4, byte & 15]);
    let sha256 = sha256.filter_map(|digit| char::from_digit(digit.into(), 16)).collect();
    let (bytes, is_whole) = if bytes.starts_with(GZIP_MAGIC) { decompress(bytes, limits)? } else { (bytes, true) };
    if text::is_binary(&bytes[..bytes.len().min(HEAD_BYTES as usize)]) {
        return if is_expected { Err(not_text()) } else { Ok(None) };
    }
    let Some(mut document) = parse_text(name, text::decode_owned(bytes), limits, is_expected)? else {
        return Ok(None);
    };
    if !is_whole {
        document.gaps.push(Diagnostic::new("the compressed data is cut off"));
    }
    document.source.path = name.to_owned();
    document.source.sha256 = sha256;
    document.gaps = document.gaps.into_iter().map(|gap| in_file(gap, name)).collect();
    document.note_gaps();
    Ok(Some(document))
}

/// The content, and whether the stream had its end.
fn decompress(packed: Vec<u8>, limits: &Limits) -> Result<(Vec<u8>, bool), Diagnostic> {
    // Measured first, so that a file that unpacks to gigabytes takes no memory.
    let mut counted = MultiGzDecoder::new(packed.as_slice()).take(limits.file_bytes().saturating_add(1));
    let allowed = counted.limit();
    let is_whole = match io::copy(&mut counted, &mut io::sink()) {
        Ok(_) if counted.limit() == 0 => return Err(limits.too_large("the decompressed file is")),
        Ok(_) => true,
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => false,
        Err(error) => return Err(Diagnostic::new(format!("the gzip data is damaged: {error}"))),
    };
    let length = allowed - counted.limit();
    let mut bytes = Vec::with_capacity(length as usize);
    // The only error left is the missing end.
    let _ = MultiGzDecoder::new(packed.as_slice()).take(length).read_to_end(&mut bytes);
    if !is_whole {
        bytes.truncate(memchr::memrchr(b'\n', &bytes).map_or(bytes.len(), |last| last + 1));
    }
    Ok((bytes, is_whole))
}

fn parse_text(
    name: &str,
    mut text: String,
    limits: &Limits,
    is_expected: bool,
) -> Result<Option<Document>, Diagnostic> {
    text.truncate(text.trim_end_matches(['\0', '\x1a']).len());
    let extension = stem_and_extension(name).1.to_ascii_lowercase();
    if text.trim().is_empty() {
        return if is_expected { Err(Diagnostic::new("the file is empty")) } else { Ok(None) };
    }
    if json::first_value(&text).is_some() {
        return json::read(text, limits, matches!(extension.as_str(), "jsonl" | "ndjson")).map(Some);
    }
    match table::read(&text, limits) {
        Ok(document) => Ok(Some(document)),
        Err(_) if !is_expected => Ok(None),
        Err(_) if extension.contains("json") => Err(json::why_not(&text)),
        Err(problem) => Err(problem),
    }
}
