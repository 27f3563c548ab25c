//! The encoding of descriptions and Clover binaries: little-endian words and length-prefixed lists.

/// Each read returns `None` past the end. No memory is reserved from a count, which may be corrupt.
pub(crate) struct WireReader<'a>(pub &'a [u8]);

impl<'a> WireReader<'a> {
    pub fn word(&mut self) -> Option<u32> {
        Some(u32::from_le_bytes(self.0.split_off(..4)?.try_into().ok()?))
    }

    pub fn words<const N: usize>(&mut self) -> Option<[u32; N]> {
        let mut words = [0; N];
        for word in &mut words {
            *word = self.word()?;
        }
        Some(words)
    }

    pub fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = self.word()?.try_into().ok()?;
        self.0.split_off(..length)
    }

    pub fn text(&mut self) -> Option<String> {
        Some(String::from_utf8_lossy(self.bytes()?).into_owned())
    }

    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.word()?).map(|_| item(self)).collect()
    }
}

#[derive(Default)]
pub(crate) struct WireWriter(pub Vec<u8>);

impl WireWriter {
    pub fn words(&mut self, words: &[u32]) {
        self.0.extend(words.iter().flat_map(|it| it.to_le_bytes()));
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.words(&[bytes.len() as u32]);
        self.0.extend_from_slice(bytes);
    }

    pub fn list<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T)) {
        self.words(&[items.len() as u32]);
        items.iter().for_each(|item| write(self, item));
    }
}

/// The word at a byte offset.
pub(crate) fn word_at(bytes: &[u8], offset: usize) -> Option<u32> {
    WireReader(bytes.get(offset..)?).word()
}
