//! Resolves the live values, exhibits and links in an author's Markdown.
