//! Users' names, made safe for formats that cannot quote them.

/// One word for an OBJ line or a file that is referred to: nothing in it can end the line, start a
/// comment or leave the folder.
pub fn word(name: &str) -> String {
    let safe = |c: char| c.is_alphanumeric() || "-.".contains(c);
    let word: String = name.chars().map(|c| if safe(c) { c } else { '_' }).collect();
    match word.chars().next() {
        // A leading dash reads as an option in an MTL file.
        None | Some('-') => format!("_{word}"),
        Some(_) => word,
    }
}

/// A USD prim name. Versions before 24.03 take only ASCII.
pub fn identifier(name: &str) -> String {
    let safe = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
    let identifier: String = name.chars().map(safe).collect();
    match identifier.chars().next() {
        None | Some('0'..='9') => format!("_{identifier}"),
        Some(_) => identifier,
    }
}

/// A USD string, with its quotes.
pub fn quoted(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_ascii_control() => format!("\\{:03o}", c as u32),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
