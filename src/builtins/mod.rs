//! Thin adapters between the language's values and the layers below, one file for each subject.

mod boards;
mod certificates;
mod chance;
mod collections;
mod core;
mod data;
mod differences;
mod export;
mod families;

pub mod files;
mod games;
mod graph_boards;
mod heaps;
mod isomorphs;
mod json;
mod lookups;
mod matrices;
mod numbers;
mod output;
mod pairings;
mod parts;
mod plots;
mod polynomials;
mod present;
mod questions;
mod reductions;
mod session;
mod short_games;
mod sweeps;
mod symmetries;
mod text;
mod views;

pub use data::Data;
pub use json::quoted;
pub use output::{Output, Progress, Shown, Style};
pub use present::PROMPT_MEMBERS;
pub use session::Session;
pub use views::shown;

use crate::eval::native::Natives;

pub fn natives() -> Natives {
    let mut table = Natives::default();
    core::register(&mut table);
    collections::register(&mut table);
    reductions::register(&mut table);
    numbers::register(&mut table);
    lookups::register(&mut table);
    matrices::register(&mut table);
    polynomials::register(&mut table);
    text::register(&mut table);
    chance::register(&mut table);
    families::register(&mut table);
    boards::register(&mut table);
    graph_boards::register(&mut table);
    symmetries::register(&mut table);
    isomorphs::register(&mut table);
    games::register(&mut table);
    heaps::register(&mut table);
    short_games::register(&mut table);
    parts::register(&mut table);
    pairings::register(&mut table);
    differences::register(&mut table);
    sweeps::register(&mut table);
    plots::register(&mut table);
    files::register(&mut table);
    table
}
