//! Tables as CSV.

use csv::{QuoteStyle, StringRecord};

use super::lines::{at_end, cited};
use super::text::number_or_text;
use super::{Doubt, Reading};
use crate::budget::checkpoint;
use crate::model::{Invalid, Label, Table, Value, invalid};

const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// Whether a spreadsheet would take this text for a formula.
fn is_formula(text: &str) -> bool {
    text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r', '\n'])
}

/// A cell's number. Underscores part only thousands, so that a name such as `0_1` is none.
fn number(cell: &str) -> Option<Value> {
    let has_odd_group = cell.split('_').skip(1).any(|group| group.bytes().take_while(u8::is_ascii_digit).count() != 3);
    Some(number_or_text(cell)).filter(|value| value.is_number() && !has_odd_group)
}

/// Whether a cell is a number as spreadsheets shorten it, such as `1.23E+11`.
fn has_exponent(cell: &str) -> bool {
    cell.split_once(['e', 'E']).is_some_and(|(_, exponent)| exponent.starts_with(['+', '-']))
        && cell.parse::<f64>().is_ok()
}

/// A spreadsheet would take it for a formula, so it is written after a `'` although it is no text.
fn is_negative_fraction(text: &str) -> bool {
    text.starts_with('-') && number(text).is_some_and(|value| !value.is_integer() && value.to_string() == text)
}

/// Whether a text is written after a `'`, which spreadsheets too take to mean text.
fn needs_mark(text: &str) -> bool {
    let bare = text.trim_start_matches('\'');
    is_formula(bare) || has_exponent(bare) || number_or_text(bare).is_number()
}

/// Whether a text is written between two `'`, because one would not keep it: cells are trimmed, and
/// `'-1/2` is a number.
fn needs_both_marks(text: &str) -> bool {
    let bare = text.trim_matches('\'');
    bare.trim() != bare || is_negative_fraction(bare)
}

fn cell_of_text(text: &str) -> String {
    if needs_both_marks(text) {
        format!("'{text}'")
    } else if needs_mark(text) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

fn value_of_cell(cell: &str) -> Value {
    checkpoint(64 + cell.len());
    let Some(marked) = cell.strip_prefix('\'') else { return number(cell).unwrap_or_else(|| cell.into()) };
    match marked.strip_suffix('\'') {
        Some(inner) if needs_both_marks(inner) => inner.into(),
        _ if is_negative_fraction(marked) => number_or_text(marked),
        _ if needs_mark(marked) => marked.into(),
        _ => cell.into(),
    }
}

/// Whether the release that wrote format 1 of state folders could have read a cell of this file as another value.
pub fn may_have_read_differently(text: &str) -> bool {
    let is_changed =
        |cell: &str| number_or_text(cell.trim_start_matches('\'')).is_number() && !value_of_cell(cell).is_number();
    let is_empty_row =
        |line: &str| line.contains(SEPARATORS) && line.split(SEPARATORS).all(|cell| cell.trim().is_empty());
    text.lines().any(is_empty_row) || text.split(['\n', ',', ';', '\t', '"']).map(str::trim).any(is_changed)
}

pub fn write_csv(table: &Table) -> Result<String, Invalid> {
    write_rows(&table.header(), &table.rows)
}

pub fn write_rows(header: &[Value], rows: &[Vec<Value>]) -> Result<String, Invalid> {
    let cell = |value: &Value| {
        let text = Label::of(value).text;
        checkpoint(64 + text.len());
        match value {
            Value::Ratio(_) if text.starts_with('-') => format!("'{text}"),
            _ if value.is_number() => text,
            _ => cell_of_text(&text),
        }
    };
    // Only quotes tell a row of empty texts from the empty rows that spreadsheets leave behind.
    let has_empty_row = rows.iter().any(|row| row.iter().all(|value| value.as_str() == Some("")));
    let quotes = if has_empty_row { QuoteStyle::Always } else { QuoteStyle::Necessary };
    let mut writer = csv::WriterBuilder::new().quote_style(quotes).from_writer(Vec::new());
    for row in [header].into_iter().chain(rows.iter().map(Vec::as_slice)) {
        writer.write_record(row.iter().map(cell)).map_err(|error| invalid!("{error}"))?;
    }
    let bytes = writer.into_inner().map_err(|error| invalid!("{error}"))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The first line if it names the separator, as `sep=;` does for Excel.
fn announced_separator(text: &str) -> Option<u8> {
    match text.lines().next()?.as_bytes() {
        [b's', b'e', b'p', b'=', separator] => Some(*separator),
        _ => None,
    }
}

/// The separator that the header uses.
fn separator(text: &str) -> u8 {
    let header = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let unquoted: String = header.split('"').step_by(2).collect();
    SEPARATORS.into_iter().find(|&separator| unquoted.contains(separator)).unwrap_or(',') as u8
}

/// How many cells there are before the empty ones at the end of a row.
fn filled_width(row: &StringRecord) -> usize {
    row.len() - row.iter().rev().take_while(|cell| cell.is_empty()).count()
}

fn column_names(header: &StringRecord) -> Result<Vec<String>, Invalid> {
    let names: Vec<&str> = header.iter().take(filled_width(header)).collect();
    if names.iter().all(|name| number(name).is_some()) {
        return Err(invalid!(
            "a table starts with the names of its columns; `format: \"edges\"` reads a list of edges"
        ));
    }
    let mut seen = hashbrown::HashSet::new();
    if let Some(name) = names.iter().find(|name| !is_name(name) || !seen.insert(**name)) {
        return Err(invalid!(
            "each column needs a name of its own, of letters, digits and `_`, but one is {}",
            cited(name)
        ));
    }
    Ok(names.into_iter().map(str::to_owned).collect())
}

/// A record for each row below the header. Cells are numbers or strings.
pub fn read_csv(text: &str) -> Result<Reading<Value>, Invalid> {
    let announced = announced_separator(text);
    let reader = csv::ReaderBuilder::new()
        .delimiter(announced.unwrap_or_else(|| separator(text)))
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    let (mut names, mut rows, mut doubt) = (Vec::<String>::new(), Vec::new(), None);
    for row in reader.into_records().skip(usize::from(announced.is_some())) {
        let row = row.map_err(|error| at_end(text, &error.to_string()))?;
        let (at, start) =
            row.position().map_or((1, 0), |position| (position.line() as usize, position.byte() as usize));
        let width = filled_width(&row);
        checkpoint(16 + row.len());
        if width == 0 && row.len() != names.len() {
            continue;
        } else if names.is_empty() {
            names = column_names(&row).map_err(|why| why.at(at))?;
        } else if width == 0 && !text[start..].trim_start_matches('\n').starts_with('"') {
            doubt.get_or_insert_with(|| Doubt::new(at, "empty rows are left out; `\"\"` in the first cell keeps one"));
        } else if (width..=row.len()).contains(&names.len()) {
            if let Some(cell) = row.iter().find(|cell| has_exponent(cell)) {
                doubt.get_or_insert_with(|| {
                    Doubt::new(
                        at,
                        format!(
                            "{} is loaded as text, since a number in that form may have been rounded; write it in full",
                            cited(cell)
                        ),
                    )
                });
            }
            rows.push(Value::record(names.iter().map(String::as_str).zip(row.iter().map(value_of_cell))));
        } else {
            return Err(invalid!("the header has {} cells, but this row has {}", names.len(), row.len()).at(at));
        }
    }
    if names.is_empty() {
        return Err(at_end(text, "there is no header"));
    }
    Ok(Reading { content: rows.into(), doubt })
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_numeric())
        && text.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}
