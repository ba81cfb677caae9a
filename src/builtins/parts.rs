//! Splitting positions on grids and graphs into parts, and telling which parts are alike.

use crate::eval::convert::{FromValue, Ref, expected};
use crate::eval::native::{Natives, natives};
use crate::eval::{Machine, Result};
use crate::model::parts::{Layers, Symmetries, on_a_graph, on_a_grid};
use crate::model::{Hypergraph, Value};

pub fn register(table: &mut Natives) {
    natives!(table, connected_parts, normal_form, shape_key);
}

impl FromValue for Layers {
    #[inline]
    fn from_value(machine: &mut Machine, value: Value) -> Result<Self> {
        Self::of(machine.data(value)?).map_err(|value| expected("a set, or a tuple of sets", &value))
    }
}

fn connected_parts(_: &mut Machine, cells: Layers, graph: Option<Ref<Hypergraph>>, diagonal: bool) -> Result<Value> {
    Ok(match graph {
        Some(graph) => on_a_graph::connected_parts(&cells, &graph)?,
        None => on_a_grid::connected_parts(&cells, diagonal)?,
    })
}

fn normal_form(_: &mut Machine, cells: Layers, flip_rows: bool, flip_columns: bool, transpose: bool) -> Result<Value> {
    Ok(on_a_grid::normal_form(&cells, Symmetries::generated_by([flip_rows, flip_columns], transpose))?)
}

fn shape_key(_: &mut Machine, vertices: Layers, graph: Ref<Hypergraph>) -> Result<String> {
    Ok(on_a_graph::shape_key(&vertices, &graph)?)
}
