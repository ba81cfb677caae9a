//! How each mark of a figure is drawn, and the legend that explains them.

use super::figure::{Cells, Mark, piece_name};
use super::scene::{Anchor, At, BLACK, BLUE, Color, ORANGE, Paint, SAND, Scene, Shape, WHITE, polygon, square};
use crate::model::{Player, Side};

impl Scene {
    /// Black and white stones, a diamond for a move, a square for its winner, and a disc for a cell of a pair or cake.
    pub(super) fn mark(&mut self, at: At, mark: Mark, are_pairs: bool) {
        match mark {
            Mark::Free => {}
            Mark::Owned(side, number) => {
                self.disc(at, 0.34, Paint::outlined([BLACK, WHITE][side], BLACK));
                if let Some(number) = number {
                    self.inscribe(at, number.to_string(), [WHITE, BLACK][side]);
                }
            }
            Mark::Singled => self.0.push(Shape::Polygon(polygon(at, 0.26, 4), Paint::outlined(ORANGE, BLACK))),
            Mark::Offered => self.0.push(Shape::Polygon(polygon(at, 0.26, 4), Paint::outlined(WHITE, BLACK))),
            Mark::Leads(winner, side) => {
                let (fill, ink) = side.map_or((WHITE, BLACK), |side| [(BLUE, WHITE), (SAND, BLACK)][side]);
                self.0.push(Shape::Polygon(square(at, 0.56), Paint::outlined(fill, BLUE)));
                self.inscribe(at, initial(winner), ink);
            }
            Mark::Piece(index, part) => {
                let (text, part) =
                    if are_pairs { ((index + 1).to_string(), Side::Two) } else { (piece_name(index, part), part) };
                self.disc(at, 0.33, Paint::outlined([BLUE, WHITE][part], BLUE));
                self.inscribe(at, text, [WHITE, BLACK][part]);
            }
        }
    }

    /// A few characters that fit into a stone.
    fn inscribe(&mut self, at: At, text: String, color: Color) {
        let size = (0.8 / text.len() as f64).min(0.42);
        self.styled_text(at, text.into(), Anchor::Middle, size, color);
    }

    /// Says below the picture what the letters of the winners stand for, if it has any.
    pub(super) fn explain_winners(&mut self, cells: &Cells) {
        let [[left, _], [_, bottom]] = self.bounds();
        for (index, (winner, side)) in cells.winners().into_iter().enumerate() {
            let at = [left + 0.8, bottom + 0.4 + 0.75 * index as f64];
            self.mark(at, Mark::Leads(winner, side), false);
            self.text([at[0] + 0.5, at[1]], meaning(winner), Anchor::Start);
        }
    }
}

/// The results of one game all begin with different letters.
pub fn initial(winner: Player) -> String {
    winner.name()[..1].to_owned()
}

pub fn meaning(winner: Player) -> String {
    if winner == Player::Draw { "a draw".to_owned() } else { format!("{winner} wins") }
}
