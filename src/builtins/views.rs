//! Values for a front end that can show more than text: as data, as tables and as figures.

use super::export::figure_of;
use super::present::{caption, present};
use super::{Data, Output, Shown, Style};
use crate::eval::export::SAVED_PERIODS;
use crate::eval::family::as_family;
use crate::eval::{Machine, Result};
use crate::model::{Label, Matrix, Table, Value, escaped};
use crate::render::scene::Scene;
use crate::render::svg;

/// A longer table would make a notebook slow to open.
const NOTEBOOK_ROWS: usize = 200;
/// And so would a larger drawing, in bytes.
const NOTEBOOK_SVG: usize = 4 << 20;

/// A value as data, and as a table or a figure if it is one.
pub fn views(machine: &mut Machine, value: Value) -> Result<Vec<Output>> {
    let value = machine.settle(value)?;
    machine.host.notice(&value);
    let mut views = vec![Output::Data(Data::of(machine, &value)?)];
    views.extend(cells_of(&value, usize::MAX).map(|Cells { columns, rows, .. }| Output::Table { columns, rows }));
    views.extend(drawing_of(&value).map(|svg| Output::Figure { svg }));
    Ok(views)
}

pub fn shown(machine: &mut Machine, value: Value) -> Result<Shown> {
    // The prompt computes only the start of a family, which may be endless.
    let value = if as_family(&value).is_some() { value } else { machine.settle(value)? };
    let text = escaped(&present(machine, value.clone(), Style::Prompt)?).into_owned();
    let Cells { columns, rows, more_rows } = cells_of(&value, NOTEBOOK_ROWS).unwrap_or_default();
    let svg = drawing_of(&value).filter(|svg| svg.len() <= NOTEBOOK_SVG);
    let caption = if svg.is_some() { caption(&value) } else { Vec::new() };
    Ok(Shown { text, svg, caption, columns, rows, more_rows })
}

#[derive(Default)]
struct Cells {
    columns: Vec<String>,
    rows: Vec<Vec<String>>,
    more_rows: usize,
}

fn cells_of(value: &Value, most_rows: usize) -> Option<Cells> {
    let written = |rows: &[Vec<Value>], write: fn(&Value) -> String| Cells {
        columns: Vec::new(),
        rows: rows.iter().take(most_rows).map(|row| row.iter().map(write).collect()).collect(),
        more_rows: rows.len().saturating_sub(most_rows),
    };
    if let Some(Table { columns, rows, .. }) = Table::of_results(value) {
        return Some(Cells { columns, ..written(&rows, Value::to_bare_string) });
    }
    let matrix = value.downcast::<Matrix>()?;
    let label = |cell: &Value| Label::of(cell).text;
    Some(Cells { columns: matrix.header().iter().map(label).collect(), ..written(&matrix.body(), label) })
}

/// A board that is too large to draw has none.
fn drawing_of(value: &Value) -> Option<String> {
    let scene = Scene::of(&figure_of(value, SAVED_PERIODS)?).ok()?;
    Some(svg::write(&scene))
}
