//! Keeping a user's labels as text in each output language.

use crate::model::Label;

const GREEK: [(char, &str); 34] = [
    ('α', "alpha"),
    ('β', "beta"),
    ('γ', "gamma"),
    ('δ', "delta"),
    ('ε', "varepsilon"),
    ('ζ', "zeta"),
    ('η', "eta"),
    ('θ', "theta"),
    ('ι', "iota"),
    ('κ', "kappa"),
    ('λ', "lambda"),
    ('μ', "mu"),
    ('ν', "nu"),
    ('ξ', "xi"),
    ('π', "pi"),
    ('ρ', "rho"),
    ('σ', "sigma"),
    ('τ', "tau"),
    ('υ', "upsilon"),
    ('φ', "varphi"),
    ('χ', "chi"),
    ('ψ', "psi"),
    ('ω', "omega"),
    ('Γ', "Gamma"),
    ('Δ', "Delta"),
    ('Θ', "Theta"),
    ('Λ', "Lambda"),
    ('Ξ', "Xi"),
    ('Π', "Pi"),
    ('Σ', "Sigma"),
    ('Υ', "Upsilon"),
    ('Φ', "Phi"),
    ('Ψ', "Psi"),
    ('Ω', "Omega"),
];
/// What LaTeX's default fonts can set beyond ASCII.
const ACCENTED: &str = "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿĆćČčĚěĞğŁłŃńŇňŐőŘřŚśŞşŠšŮůŰűŹźŻżŽž…";

/// Without the characters that XML forbids or that would break a line.
pub fn printable(text: &str) -> String {
    crate::budget::checkpoint(32 + 16 * text.len());
    text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{FFFE}' | '\u{FFFF}'), " ")
}

/// A character that plain LaTeX has no glyph for is given by its number.
pub fn tex(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{letter}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '"' => "\\texttt{\\char34}".to_owned(),
        '<' | '>' | '|' => format!("${letter}$"),
        // Braces prevent ligatures, and options to a `\\` before the cell.
        '-' | '`' | '\'' | '[' | ']' | '*' => format!("{{{letter}}}"),
        _ if letter.is_ascii() || ACCENTED.contains(letter) => letter.to_string(),
        _ => GREEK
            .iter()
            .find(|(greek, _)| *greek == letter)
            .map_or_else(|| format!("U+{:04X}", u32::from(letter)), |(_, name)| format!("$\\{name}$")),
    };
    printable(text).chars().map(escaped).collect()
}

/// What LaTeX gets for a label.
pub fn label(label: &Label) -> String {
    label.tex.clone().unwrap_or_else(|| tex(&label.text))
}

/// A backslash goes before each character that could begin markup, a link or a formula inside a line.
pub fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for letter in printable(text).chars() {
        if "\\`*_[]<>&|~$^@#".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped.replace("://", "\\://").replace("www.", "www\\.")
}

/// A quoted label of several rows, each set to the left.
pub fn dot_rows(rows: &[String]) -> String {
    format!("\"{}\"", rows.iter().map(|row| inside_quotes(row) + "\\l").collect::<String>())
}

/// A quoted string.
pub fn dot(text: &str) -> String {
    format!("\"{}\"", inside_quotes(text))
}

/// Graphviz expands backslashes and entities in labels.
fn inside_quotes(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
