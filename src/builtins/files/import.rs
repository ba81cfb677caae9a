//! The value of a text in each format.

use crate::formats::stored::{self, Content};
use crate::formats::{Format, Reading, b_file, col, edge_list, graph6, hgr, hif, listing, matrix, pg, records};
use crate::games::Game;
use crate::model::{Hypergraph, Invalid, Value, invalid};

pub fn import(text: &str, format: Format) -> Result<Reading<Content>, Invalid> {
    let data = |value: Value| Reading::certain(Content::Data(value));
    let board = |board: Hypergraph| Content::Data(Value::object(board));
    Ok(match format {
        Format::Json => Reading::certain(stored::read(text)?),
        Format::Hgr(_) => Reading::certain(board(hgr::read(text)?)),
        Format::Hif => Reading::certain(board(hif::read(text)?)),
        // Graphs and formulas share the extension `.dimacs`.
        Format::Col | Format::Cnf => Reading::certain(board(col::read(text)?)),
        Format::MatrixMarket => Reading::certain(board(col::read_matrix_market(text)?)),
        Format::Adjacency => Reading::certain(board(matrix::read_adjacency(text)?)),
        Format::Incidence => Reading::certain(board(matrix::read_incidence(text)?)),
        Format::PlainList => Reading::certain(board(edge_list::read(text)?)),
        Format::List => listing::read(text)?.map(board),
        Format::ListIn(dialect) => listing::read_as(text, dialect)?.map(board),
        Format::NamedAsBFile if text.starts_with(listing::PLAIN_MARK) => return import(text, Format::PlainList),
        Format::NamedAsBFile => match b_file::read(text) {
            Ok(terms) => data(terms),
            Err(_) if let Some(saved) = listing::as_saved(text) => Reading::certain(board(saved)),
            Err(why) => {
                let message =
                    format!("{}, since its name is that of a b-file; `format: \"txt\"` reads edges", why.message);
                return Err(Invalid { message, ..why });
            }
        },
        Format::Graph6 | Format::Sparse6 => data(Value::list(graph6::read(text)?.into_iter().map(Value::object))),
        Format::Pg => pg::read(text)?.map(|game| Content::Data(Game::from(game).into())),
        Format::Csv => records::read_csv(text)?.map(Content::Data),
        Format::Text => data(text.into()),
        Format::Oeis => data(b_file::read(text)?),
        Format::Markdown => {
            return Err(invalid!("Markdown can be saved, but not loaded").hint("`format: \"text\"` reads any file"));
        }
        Format::Svg | Format::Tex | Format::Tikz | Format::Dot | Format::Qdimacs => {
            return Err(invalid!("pictures and formulas can be saved, but not loaded"));
        }
    })
}
