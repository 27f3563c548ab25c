//! Quoting for shells and CMake, so that no text is interpreted as code.

/// Escapes one word for `sh`, `xargs` or a clang response file. All three accept backslashes.
pub(super) fn word(text: &str) -> String {
    let mut quoted = String::new();
    for character in text.chars() {
        match character {
            '\n' => quoted += "'\n'",
            _ if character.is_ascii_alphanumeric()
                || !character.is_ascii()
                || "+,-./:=_".contains(character) =>
            {
                quoted.push(character);
            }
            _ => quoted.extend(['\\', character]),
        }
    }
    quoted
}

/// Words on one line.
pub(super) fn words(words: &[String]) -> String {
    words
        .iter()
        .map(|it| word(it))
        .collect::<Vec<_>>()
        .join(" ")
}

pub(super) fn shell(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// A CMake argument. In a list, `;` is escaped so that it does not divide the element.
pub(super) fn cmake(text: &str, in_list: bool) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '\\' | '"' | '$' | '@' => quoted.extend(['\\', character]),
            ';' if in_list => quoted += r"\;",
            '\n' => quoted += r"\n",
            '\r' => quoted += r"\r",
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}
