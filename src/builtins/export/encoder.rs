//! Which document each format holds, and the function that writes it.

use super::objects::move_values;
use crate::eval::export::Formula;
use crate::formats::stored::{self, Content};
use crate::formats::{Format, b_file, col, dimacs, edge_list, graph6, hgr, hif, listing, matrix, pg, qdimacs, records};
use crate::games::explaining::Strategy;
use crate::model::outline::Outline;
use crate::model::{Digraph, Hypergraph, Invalid, Matrix, Positional, Table, Value, invalid};
use crate::render::scene::Scene;
use crate::render::{dot, svg, tikz};

type Encode<Document> = fn(&Document) -> Result<String, Invalid>;

pub enum Encoder {
    Stored(Encode<Content>),
    Table(Encode<Table>),
    /// A table in which nothing is unknown.
    Terms(Encode<Table>),
    Scene(Encode<Scene>),
    Matrix(Encode<Matrix>),
    Outline(Encode<Outline>),
    Digraph(Encode<Digraph>),
    Board(Encode<Hypergraph>),
    /// One board, or a list of them, one after another.
    EachBoard(Encode<Hypergraph>),
    Game(Encode<Positional>),
    Formula(Encode<Formula>),
    /// The document is its own text.
    Text,
}

impl Encoder {
    /// Some formats hold two kinds of document, and then the value decides.
    pub fn of(format: Format, value: &Value) -> Result<Self, Invalid> {
        let (is_matrix, is_strategy) = (value.downcast::<Matrix>().is_some(), value.downcast::<Strategy>().is_some());
        Ok(match format {
            Format::Json => Self::Stored(stored::write),
            Format::Text => Self::Text,
            Format::PlainList | Format::List if value.as_str().is_some() => {
                return Err(invalid!("this format holds a board, not a string").hint("add `format: \"text\"`"));
            }
            Format::Csv if is_matrix => Self::Matrix(|matrix| records::write_rows(&matrix.header(), &matrix.body())),
            Format::Csv => Self::Table(records::write_csv),
            Format::Markdown if is_matrix => Self::Matrix(|matrix| Ok(matrix.to_markdown())),
            Format::Markdown if is_strategy => Self::Outline(|outline| Ok(outline.to_markdown())),
            Format::Markdown => Self::Table(|table| Ok(table.to_markdown())),
            Format::Tex if is_matrix => Self::Matrix(|matrix| Ok(matrix.to_latex())),
            Format::Tex if is_strategy => Self::Outline(|outline| Ok(outline.to_latex())),
            Format::Tex | Format::Tikz if value.is_collection() && move_values(value).is_none() => {
                Self::Table(|table| Ok(table.to_latex()))
            }
            Format::Tex | Format::Tikz => Self::Scene(|scene| Ok(tikz::write(scene))),
            Format::Svg => Self::Scene(|scene| Ok(svg::write(scene))),
            Format::NamedAsBFile if !value.is_collection() => Self::Board(marked_edge_list),
            Format::Oeis | Format::NamedAsBFile => Self::Terms(b_file::write),
            Format::Dot if is_strategy => Self::Outline(|outline| Ok(outline.to_dot())),
            Format::Dot if value.downcast::<Hypergraph>().is_some() => {
                Self::Board(|board| Ok(dot::of_hypergraph(board)))
            }
            Format::Dot => Self::Digraph(|graph| Ok(dot::of_digraph(graph))),
            Format::Hgr(hgr::Dialect::Hmetis) => Self::Board(|board| hgr::write(board, hgr::Dialect::Hmetis)),
            Format::Hgr(hgr::Dialect::Pace) => Self::Board(|board| hgr::write(board, hgr::Dialect::Pace)),
            Format::Hif => Self::Board(hif::write),
            Format::PlainList | Format::List => Self::Board(listing::write),
            Format::Col => Self::Board(col::write),
            Format::Adjacency => Self::Board(matrix::write_adjacency),
            Format::Incidence => Self::Board(matrix::write_incidence),
            Format::Graph6 => Self::EachBoard(graph6::write),
            Format::Sparse6 => Self::EachBoard(graph6::write_sparse),
            Format::Pg => Self::Game(pg::write),
            Format::Qdimacs => Self::Game(qdimacs::write),
            Format::Cnf => Self::Formula(commented_formula),
            Format::ListIn(_) | Format::MatrixMarket => {
                return Err(invalid!("this format can be loaded, but not saved").hint("`.txt` and `.col` can be both"));
            }
        })
    }
}

/// The mark keeps a file with the name of a b-file from being loaded as one.
fn marked_edge_list(board: &Hypergraph) -> Result<String, Invalid> {
    Ok(format!("{}{}", listing::PLAIN_MARK, edge_list::write(board)?))
}

fn commented_formula(Formula { cnf, subject }: &Formula) -> Result<String, Invalid> {
    Ok(dimacs::write(cnf, &[], &format!("satisfiable exactly if there is a {subject}")))
}
