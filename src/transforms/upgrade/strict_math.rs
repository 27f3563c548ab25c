//! Removes a module's fast-math flags and attributes. LLVM's C API can only add such flags, so this edits
//! text.

use super::tokens::Tokens;

/// All but `contract`, which OpenCL allows by default.
const FLAGS: [&str; 7] = ["fast", "nnan", "ninf", "nsz", "arcp", "reassoc", "afn"];

const ATTRIBUTES: [&str; 6] = [
    "unsafe-fp-math",
    "no-nans-fp-math",
    "no-infs-fp-math",
    "no-signed-zeros-fp-math",
    "approx-func-fp-math",
    "less-precise-fpmad",
];

/// `tokens` are of a module as LLVM prints it. Returns whether there was anything to remove.
pub(super) fn remove_relaxations(tokens: &mut Tokens<'_>) -> bool {
    let mut changed = false;
    for index in 0..tokens.len() {
        let word = tokens.at(index);
        if FLAGS.contains(&word) && tokens.at(index + 1) != ":" {
            tokens.set(index, "");
        } else if word == "nofpclass" && tokens.at(index + 1) == "(" {
            let end = (index..tokens.len())
                .find(|&end| tokens.at(end) == ")")
                .unwrap_or(index);
            tokens.clear(index..end + 1);
        } else if ATTRIBUTES.contains(&word.trim_matches('"')) && tokens.at(index + 1) == "=" {
            tokens.set(index + 2, "\"false\"");
        } else {
            continue;
        }
        changed = true;
    }
    changed
}
