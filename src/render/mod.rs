//! Pictures and tables. A figure says what to show; a scene places it; SVG and TikZ write the scene.

mod board_scene;
mod diagram;
pub mod dot;
mod escape;
pub mod figure;
mod layout;
mod marks;
mod outline;
mod plot;
pub mod scene;
pub mod svg;
mod table;
pub mod text;
mod thermograph;
pub mod tikz;
mod winning_sets;
