//! The formulas and figures of the objects that are no answers. None has a verdict, so none has a certificate.

use crate::budget::Budget;
use crate::builtins::questions::Question;
use crate::certify::Claim;
use crate::eval::answer::Answered;
use crate::eval::export::{Exportable, Formula};
use crate::eval::{Machine, Result};
use crate::games::Game;
use crate::games::explaining::Strategy;
use crate::model::extension::FramedPairing;
use crate::model::plot::Plot;
use crate::model::short::ThermographFigure;
use crate::model::{
    Blocking, Blocks, Board, Coloring, Differences, Digraph, Hypergraph, Matrix, Object, Pairs, Patterns, Placement,
    Value,
};
use crate::render::figure::{Cells, Figure};

/// Every answer is exportable. Other objects are listed here.
pub fn exportable(value: &Value) -> Option<&dyn Exportable> {
    if let Some(answer) = value.downcast::<Answered>() {
        return Some(&*answer.0);
    }
    let objects = [
        as_exportable::<Game>,
        as_exportable::<Hypergraph>,
        as_exportable::<Differences>,
        as_exportable::<Pairs>,
        as_exportable::<Patterns>,
        as_exportable::<Blocks>,
        as_exportable::<Placement>,
        as_exportable::<FramedPairing>,
        as_exportable::<Coloring>,
        as_exportable::<Digraph>,
        as_exportable::<Strategy>,
        as_exportable::<Plot>,
        as_exportable::<ThermographFigure>,
        as_exportable::<Matrix>,
    ];
    objects.into_iter().find_map(|cast| cast(value))
}

fn as_exportable<T: Object + Exportable>(value: &Value) -> Option<&dyn Exportable> {
    Some(value.downcast::<T>()?)
}

pub fn figure_of(value: &Value, periods: i64) -> Option<Figure<'_>> {
    move_values(value).or_else(|| exportable(value)?.figure(periods))
}

/// The figure of a map that `move_values` made, if it has one.
pub fn move_values(value: &Value) -> Option<Figure<'_>> {
    let Value::Map(entries) = value else { return None };
    let whole @ Game::Positional { game, .. } = entries.subject()?.downcast()? else { return None };
    whole.cells(&[])?.with_move_values(game, entries.entries()).map(Figure::Cells)
}

impl Exportable for Hypergraph {
    fn claim(&self, _: &mut Machine) -> Result<Option<Claim>> {
        Ok(None)
    }

    /// A hypergraph stands for the question of its pairing.
    fn formula(&self, budget: &Budget) -> Result<Option<Formula>> {
        Blocking::pairing(Board::Finite(self.clone()), None).formula_for(None, budget)
    }

    fn figure(&self, _: i64) -> Option<Figure<'_>> {
        Some(Figure::Cells(Cells::of_board(self)))
    }
}

impl Exportable for Differences {
    fn claim(&self, _: &mut Machine) -> Result<Option<Claim>> {
        Ok(None)
    }

    fn formula(&self, budget: &Budget) -> Result<Option<Formula>> {
        self.formula_for(None, budget)
    }

    fn figure(&self, _: i64) -> Option<Figure<'_>> {
        None
    }
}

impl Exportable for Patterns {
    fn claim(&self, _: &mut Machine) -> Result<Option<Claim>> {
        Ok(None)
    }

    fn formula(&self, budget: &Budget) -> Result<Option<Formula>> {
        self.formula_for(None, budget)
    }

    fn figure(&self, _: i64) -> Option<Figure<'_>> {
        None
    }
}

/// Objects that have a figure and nothing else, each with the function that makes it for so many periods.
macro_rules! only_figures {
    ($($type:ty: |$object:ident, $periods:pat_param| $figure:expr;)*) => {
        $(impl Exportable for $type {
            fn claim(&self, _: &mut Machine) -> Result<Option<Claim>> {
                Ok(None)
            }

            fn formula(&self, _: &Budget) -> Result<Option<Formula>> {
                Ok(None)
            }

            fn figure(&self, $periods: i64) -> Option<Figure<'_>> {
                let $object = self;
                $figure
            }
        })*
    };
}

only_figures! {
    Pairs: |pairs, _| Some(Figure::Chords(pairs));
    Blocks: |blocks, _| Cells::of_blocks(blocks).map(Figure::Cells);
    Placement: |placement, periods| Cells::of_placement(placement, periods).map(Figure::Cells);
    FramedPairing: |pairing, _| Cells::of_framed(pairing).map(Figure::Cells);
    Coloring: |coloring, periods| Cells::of_coloring(coloring, periods).map(Figure::Cells);
    Digraph: |graph, _| Some(Figure::Digraph(graph));
    Strategy: |strategy, _| Some(Figure::Outline(&strategy.outline));
    Plot: |plot, _| Some(Figure::Plot(plot));
    ThermographFigure: |thermograph, _| Some(Figure::Thermograph(&thermograph.0));
    Matrix: |matrix, _| Some(Figure::Matrix(matrix));
}
