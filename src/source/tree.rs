//! The tree that every container and tool reader produces.

use std::sync::Arc;

use crate::model::{Note, Source};

/// The results in one file, or in the few files of one run.
#[derive(Clone, Debug, Default)]
pub struct Document {
    /// The file that places point into. Its format is the container's, or the tool's where a reader knew it.
    pub source: Source,
    /// Files that belong to the same results, or repeat them.
    pub companions: Vec<Source>,
    /// The path that gathering goes by, where a tool's own folder layout makes the file's path misleading.
    pub gather_path: Option<String>,
    pub root: Node,
    pub origin: Origin,
    /// What stands beside the records, such as a table's title rows or a tool's header.
    pub context: Vec<(String, Node)>,
    pub notes: Vec<Note>,
    /// Fields that were left out in reading, each with the reason.
    pub left_out: Vec<(String, String)>,
}

/// How a node's place in the tree maps to a place in the file.
#[derive(Clone, Debug, Default)]
pub enum Origin {
    /// The tree is the file's JSON, so a JSON Pointer leads to each node.
    #[default]
    Json,
    /// The root is an array, and this is the line, from 1, on which each item starts.
    Lines(Vec<u32>),
    /// The root is an array that a reader built, and this is each item's whole place: `file#/results/3`.
    Places(Vec<String>),
}

impl Document {
    /// Where the node at a JSON Pointer into the tree came from: `file#/json/pointer` or `file#L12`.
    pub fn place(&self, pointer: &str) -> String {
        let path = &self.source.path;
        let item = || pointer.split('/').nth(1)?.parse::<usize>().ok();
        let place = match &self.origin {
            Origin::Json => Some(format!("{path}#{pointer}")),
            Origin::Lines(lines) => item().and_then(|item| lines.get(item)).map(|line| format!("{path}#L{line}")),
            Origin::Places(places) => item().and_then(|item| places.get(item)).cloned(),
        };
        place.unwrap_or_else(|| path.clone())
    }
}

/// A value as the file holds it. A table is an array of objects.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Node {
    /// Also an empty cell.
    #[default]
    Null,
    Bool(bool),
    /// May be NaN or infinite.
    Number(f64),
    /// An integer past 2^53, whose digits a float would lose.
    Huge(u64),
    Text(Arc<str>),
    /// An array of numbers alone, packed. Never empty.
    Numbers(Box<[f64]>),
    Array(Box<[Node]>),
    Object(Object),
}

impl Node {
    pub fn get(&self, key: &str) -> Option<&Self> {
        match self {
            Self::Object(object) => object.get(key),
            _ => None,
        }
    }

    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Huge(integer) => Some(*integer as f64),
            _ => None,
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

pub type Key = Arc<str>;

/// Entries in file order, under distinct keys. Records with the same keys share one list of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Object {
    pub keys: Arc<Vec<Key>>,
    pub values: Box<[Node]>,
}

impl Object {
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.values.get(self.keys.iter().position(|own| **own == *key)?)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Key, &Node)> {
        self.keys.iter().zip(&self.values)
    }
}

impl<K: Into<Key>> FromIterator<(K, Node)> for Object {
    fn from_iter<I: IntoIterator<Item = (K, Node)>>(entries: I) -> Self {
        let (keys, values): (Vec<Key>, Vec<Node>) = entries.into_iter().map(|(key, node)| (key.into(), node)).unzip();
        Self { keys: Arc::new(keys), values: values.into() }
    }
}
