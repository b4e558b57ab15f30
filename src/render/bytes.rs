//! Sets of bytes, by which an escaper passes over plain text with one look-up a byte.

pub struct ByteSet([bool; 256]);

impl ByteSet {
    /// These bytes, ASCII's control characters, and the byte that the other control characters start with.
    pub const fn with_controls(bytes: &[u8]) -> Self {
        let (mut set, mut at) = ([false; 256], 0);
        while at < bytes.len() {
            set[bytes[at] as usize] = true;
            at += 1;
        }
        at = 0;
        while at < b' ' as usize {
            set[at] = true;
            at += 1;
        }
        (set[0x7f], set[0xc2]) = (true, true);
        Self(set)
    }

    /// Each character of a text that starts with one of them, and its offset. The set has no byte from within a character.
    #[inline]
    pub fn find_in<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (usize, char)> + 'a {
        const STRIDE: usize = 8;
        let has = |byte: &u8| self.0[usize::from(*byte)];
        // Most texts are plain, and take one branch for each stride.
        let is_plain = |stride: &&[u8; STRIDE]| !stride.iter().fold(false, |any, byte| any | has(byte));
        let start = text.as_bytes().as_chunks().0.iter().take_while(is_plain).count() * STRIDE;
        let found = (start..text.len()).filter(move |at| has(&text.as_bytes()[*at]));
        found.filter_map(|at| Some((at, text.get(at..)?.chars().next()?)))
    }

    /// Appends a text, with each such character replaced if it has a replacement.
    #[inline]
    pub fn push_replaced(&self, out: &mut String, text: &str, replacement: impl Fn(char) -> Option<&'static str>) {
        let mut copied = 0;
        for (at, letter) in self.find_in(text) {
            let Some(replacement) = replacement(letter) else { continue };
            out.extend([&text[copied..at], replacement]);
            copied = at + letter.len_utf8();
        }
        out.push_str(&text[copied..]);
    }
}
