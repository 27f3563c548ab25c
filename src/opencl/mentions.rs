//! What a source may do, judged by its words alone. A word in a comment counts: that only costs time.

use std::ffi::OsString;
use std::path::PathBuf;

use super::prelude::starts_with;

/// A source and the user's arguments, with continued lines joined.
pub(super) struct Mentions {
    text: String,
    has_unlisted_headers: bool,
}

impl Mentions {
    pub(super) fn new(source: &str, arguments: &[OsString]) -> Mentions {
        let mut text = join_lines(source);
        for argument in arguments {
            text.extend(["\n", &argument.to_string_lossy()]);
        }
        Mentions {
            text,
            has_unlisted_headers: arguments
                .iter()
                .any(|argument| starts_with(argument, &["-isystem"])),
        }
    }

    fn has(&self, word: &str) -> bool {
        self.text.contains(word)
    }

    /// Whether a line of the preprocessor's, or a macro among the arguments, names `word`.
    pub(super) fn has_directive_with(&self, word: &str) -> bool {
        self.text.lines().any(|line| {
            line.contains(word) && (line.trim_start().starts_with('#') || line.starts_with("-D"))
        })
    }

    pub(super) fn may_read_files(&self) -> bool {
        ["include", "import", "embed"]
            .iter()
            .any(|word| self.has(word))
    }

    /// Whether it or one of its `headers` may change which warnings are given.
    pub(super) fn may_set_diagnostics(&self, headers: &[PathBuf]) -> bool {
        const PRAGMA: &str = "diagnostic";
        // A device or a pipe cannot be read a second time.
        let header_may = |path: &PathBuf| {
            let bytes = path.is_file().then(|| std::fs::read(path).ok()).flatten();
            bytes.is_none_or(|bytes| join_lines(&String::from_utf8_lossy(&bytes)).contains(PRAGMA))
        };
        self.has(PRAGMA) || self.has_unlisted_headers || headers.iter().any(header_may)
    }
}

fn join_lines(text: &str) -> String {
    text.replace("\\\n", "")
}
