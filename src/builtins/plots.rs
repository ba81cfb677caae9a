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

/// The kind of curves, or `None` for a grid.
fn kind_named(name: &str) -> Result<Option<Kind>> {
    match name {
        "line" => Ok(Some(Kind::Line)),
        "points" => Ok(Some(Kind::Points)),
        "bars" => Ok(Some(Kind::Bars)),
        "grid" => Ok(None),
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
    let (table, chosen) = (machine.settle(table)?, kind.as_deref().map(kind_named).transpose()?);
    let recipe =
        Value::tuple([table.clone(), kind.into(), title.clone(), x_label.clone(), y_label.clone(), log.into()]);
    let (title, mut x_label, mut y_label) = (label(&title)?, label(&x_label)?, label(&y_label)?);
    let content = match table.downcast::<Matrix>() {
        Some(matrix) if chosen.flatten().is_none() => Content::Cells(matrix.clone()),
        _ => {
            let mut table = table_of(machine, &table)?;
            if chosen == Some(None) || chosen.is_none() && Matrix::fits(&table) {
                Content::Cells(Matrix::of(&table, "".into())?)
            } else {
                if let [x, ys @ ..] = &table.columns[..] {
                    x_label = x_label.or_else(|| own_name(x).filter(|_| !ys.is_empty()));
                    y_label = y_label.or_else(|| if let [y] = ys { own_name(y) } else { None });
                }
                number_unnamed_series(&mut table);
                Content::Curves(Curves::of(&table, chosen.flatten(), log)?)
            }
        }
    };
    if log && matches!(content, Content::Cells(_)) {
        return Err(Error::new("a grid has no axis for `log: true`"));
    }
    Ok(Value::object(Plot { content, title, x_label, y_label, recipe }))
}

/// The name of a column, if it came from the user's records.
fn own_name(column: &str) -> Option<Label> {
    (!["x", "value", "c0", "c1"].contains(&column)).then(|| column.into())
}

/// The columns of a table of plain rows are c0, c1, ..., which would mean nothing in a legend.
fn number_unnamed_series(table: &mut Table) {
    if table.columns[0] == "c0" {
        table.columns = (0..table.columns.len()).map(|column| format!("series {column}")).collect();
    }
}
