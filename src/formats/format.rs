//! Which format a file has.

use std::path::Path;

use super::{b_file, hgr, listing};
use crate::model::Invalid;

#[derive(Clone, Copy)]
pub enum Format {
    Svg,
    Tex,
    /// The same, but for a picture of a strategy or of a two-way table, which `Tex` writes as text.
    Tikz,
    Dot,
    Markdown,
    Hgr(hgr::Dialect),
    Hif,
    Graph6,
    Sparse6,
    Col,
    MatrixMarket,
    Adjacency,
    Incidence,
    Pg,
    /// An edge on each line, and nothing else.
    PlainList,
    /// A list of edges in the dialect that it shows.
    List,
    ListIn(listing::Dialect),
    /// A `.txt` file with the name of a b-file.
    NamedAsBFile,
    Cnf,
    Qdimacs,
    Csv,
    Oeis,
    Json,
    /// Any text, as one string.
    Text,
}

/// Each name is an extension too. `hif.json` comes before `json`.
const NAMES: &[(&str, Format)] = &[
    ("svg", Format::Svg),
    ("tex", Format::Tex),
    ("tikz", Format::Tikz),
    ("dot", Format::Dot),
    ("gv", Format::Dot),
    ("md", Format::Markdown),
    ("markdown", Format::Markdown),
    ("hgr", Format::Hgr(hgr::Dialect::Hmetis)),
    ("hmetis", Format::Hgr(hgr::Dialect::Hmetis)),
    ("pace", Format::Hgr(hgr::Dialect::Pace)),
    ("hif.json", Format::Hif),
    ("hif", Format::Hif),
    ("g6", Format::Graph6),
    ("graph6", Format::Graph6),
    ("s6", Format::Sparse6),
    ("sparse6", Format::Sparse6),
    ("col", Format::Col),
    ("clq", Format::Col),
    ("gr", Format::Col),
    ("mtx", Format::MatrixMarket),
    ("adjacency", Format::Adjacency),
    ("incidence", Format::Incidence),
    ("pg", Format::Pg),
    ("txt", Format::PlainList),
    ("edges", Format::List),
    ("edgelist", Format::List),
    ("neighbors", Format::ListIn(listing::Dialect::Neighbors)),
    ("neighbours", Format::ListIn(listing::Dialect::Neighbors)),
    ("adjlist", Format::ListIn(listing::Dialect::Neighbors)),
    ("named", Format::ListIn(listing::Dialect::Named)),
    ("weighted", Format::ListIn(listing::Dialect::Weighted)),
    ("pairs", Format::ListIn(listing::Dialect::Pairs)),
    ("counted", Format::ListIn(listing::Dialect::Counted)),
    ("links", Format::ListIn(listing::Dialect::Links)),
    ("columns", Format::ListIn(listing::Dialect::Columns)),
    ("cnf", Format::Cnf),
    ("dimacs", Format::Cnf),
    ("qdimacs", Format::Qdimacs),
    ("csv", Format::Csv),
    ("oeis", Format::Oeis),
    ("json", Format::Json),
    ("text", Format::Text),
];

impl Format {
    pub fn of(path: &Path, given: Option<&str>) -> Result<Self, Invalid> {
        let file = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_meant = |name: &str| {
            given.map_or_else(
                || file.ends_with(&format!(".{name}")),
                |given| given.trim_start_matches('.').eq_ignore_ascii_case(name),
            )
        };
        match NAMES.iter().find(|(name, _)| is_meant(name)) {
            // Anything is saved as `.txt`, so that extension alone does not promise the plain form.
            Some((_, Self::PlainList)) if given.is_none() => {
                Ok(if b_file::is_its_name(&file) { Self::NamedAsBFile } else { Self::List })
            }
            Some(&(_, format)) => Ok(format),
            None => {
                let message = given.map_or_else(
                    || format!("the extension of {} names no format", path.display()),
                    |given| format!("there is no format \"{given}\""),
                );
                let names = NAMES.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
                Err(Invalid::new(message).hint(format!("the extensions, and the values of `format:`, are {names}")))
            }
        }
    }
}
