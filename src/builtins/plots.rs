//! Plots and two-way tables.

use crate::eval::answer::Answered;
use crate::eval::convert::expected;
use crate::eval::native::{Natives, natives};
use crate::eval::{Error, Machine, Result};
use crate::model::plot::{Content, Curves, Kind, MAX_LABEL, Plot};
use crate::model::{Label, Matrix, Table, Tex, Value};

pub fn register(table: &mut Natives) {
    natives!(table, plot, grid, tex);
}

fn tex(_: &mut Machine, source: String) -> Result<Value> {
    Ok(Value::object(Tex(source)))
}

/// A table in which each answer is its verdict.
fn table_of(machine: &mut Machine, value: &Value) -> Result<Table> {
    let mut table = super::export::table(machine, value)?;
    for cell in table.rows.iter_mut().flatten() {
        machine.tick()?;
        if let Some(answer) = cell.downcast::<Answered>() {
            machine.host.notice(cell);
            *cell = answer.verdict().into();
        }
    }
    Ok(table)
}

fn grid(machine: &mut Machine, table: Value, corner: Value) -> Result<Value> {
    let (table, corner) = (machine.settle(table)?, machine.settle(corner)?);
    Ok(Value::object(Matrix::of(&table_of(machine, &table)?, corner)?))
}

fn label(value: &Value) -> Result<Option<Label>> {
    match value {
        Value::None => Ok(None),
        _ if value.as_str().is_some() || value.downcast::<Tex>().is_some() => {
            Ok(Some(Label::shortened(value, 2 * MAX_LABEL)))
        }
        _ => Err(expected("a string or `tex(...)` as a title or a label", value)),
    }
}

/// What `kind:` asks for.
#[derive(Clone, Copy)]
enum Picture {
    Curves(Kind),
    Grid,
}

fn picture_named(name: &str) -> Result<Picture> {
    match name {
        "line" => Ok(Picture::Curves(Kind::Line)),
        "points" => Ok(Picture::Curves(Kind::Points)),
        "bars" => Ok(Picture::Curves(Kind::Bars)),
        "grid" => Ok(Picture::Grid),
        _ => Err(Error::new(format!("{} is no kind of plot", Value::from(name).brief()))
            .advise("the kinds are \"line\", \"points\", \"bars\" and \"grid\"")),
    }
}

fn plot(
    machine: &mut Machine,
    table: Value,
    kind: Option<String>,
    title: Value,
    x_label: Value,
    y_label: Value,
    log: bool,
) -> Result<Value> {
    let (table, chosen) = (machine.settle(table)?, kind.as_deref().map(picture_named).transpose()?);
    let recipe =
        Value::tuple([table.clone(), kind.into(), title.clone(), x_label.clone(), y_label.clone(), log.into()]);
    let (title, x_label, y_label) = (label(&title)?, label(&x_label)?, label(&y_label)?);
    let (content, [x_name, y_name]) = content(machine, &table, chosen, log)?;
    if log && matches!(content, Content::Cells(_)) {
        return Err(Error::new("a grid has no axis for `log: true`"));
    }
    Ok(Value::object(Plot { content, title, x_label: x_label.or(x_name), y_label: y_label.or(y_name), recipe }))
}

/// The labels of the x axis and the y axis.
type AxisNames = [Option<Label>; 2];

/// What a plot of a table shows, and the names that the table itself has for the axes.
fn content(machine: &mut Machine, table: &Value, chosen: Option<Picture>, log: bool) -> Result<(Content, AxisNames)> {
    if let (Some(matrix), None | Some(Picture::Grid)) = (table.downcast::<Matrix>(), chosen) {
        return Ok((Content::Cells(matrix.clone()), [None, None]));
    }
    let mut table = table_of(machine, table)?;
    let kind = match chosen {
        Some(Picture::Curves(kind)) => Some(kind),
        None if !Matrix::fits(&table) => None,
        None | Some(Picture::Grid) => return Ok((Content::Cells(Matrix::of(&table, "".into())?), [None, None])),
    };
    let names = match table.columns.len() {
        0 | 1 => [None, None],
        2 => [own_name(&table, 0), own_name(&table, 1)],
        _ => [own_name(&table, 0), None],
    };
    number_unnamed_series(&mut table);
    Ok((Content::Curves(Curves::of(&table, kind, log)?), names))
}

/// The name of a column, if it came from the user's records.
fn own_name(table: &Table, column: usize) -> Option<Label> {
    (column >= table.unnamed).then(|| table.columns[column].as_str().into())
}

/// The columns of a table of plain rows are c0, c1, ..., which would mean nothing in a legend.
fn number_unnamed_series(table: &mut Table) {
    if table.unnamed > 0 && table.columns[0] == "c0" {
        table.columns = (0..table.columns.len()).map(|column| format!("series {column}")).collect();
    }
}
