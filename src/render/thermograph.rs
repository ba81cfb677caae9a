//! A thermograph, as a scene and as text. As is the custom, the values grow to the left, and the tax grows upwards.

use super::scene::{Anchor, At, BLACK, BLUE, GREY, Paint, SMALL_TEXT, Scene, Shape, THIN, VERMILION, text_width};
use crate::model::short::{Corner, Dyadic, ShortGame};
use crate::model::{Label, Side, Value};

/// The extent of the walls in a scene, and in columns of text.
const WIDTH: f64 = 9.0;
const COLUMNS: usize = 33;
/// The length of the mast above the point where the walls meet.
const MAST: f64 = 1.3;
const OVERHANG: f64 = 0.9;
const TICK: f64 = 0.12;
/// The height of a line of labels. Values that lie close together take up to so many lines.
const LINE: f64 = 1.2 * SMALL_TEXT;
const LABEL_ROWS: usize = 3;
const MAX_LABEL: usize = 24;

/// The corners of both walls, and how to place them. Both axes have one scale, so that a wall slants at 45 degrees.
struct Walls {
    corners: [Vec<Corner>; 2],
    left_stop: Dyadic,
    /// The distance between the stops, or the temperature if that is more.
    extent: Dyadic,
}

impl Walls {
    fn of(game: &ShortGame) -> Self {
        let [left_stop, right_stop] = Side::BOTH.map(|side| game.stop(side));
        let extent = (&left_stop - &right_stop).max(game.temperature());
        Self { corners: Side::BOTH.map(|side| game.wall(side)), left_stop, extent }
    }

    /// How far a corner is from the foot of the left wall, rightwards and upwards, as shares of the extent.
    fn shares(&self, corner: &Corner) -> At {
        [&(&self.left_stop - &corner.stop), &corner.tax].map(|length| length.share_of(&self.extent))
    }

    fn top(&self) -> &Corner {
        self.corners[Side::One].last().expect("a wall starts somewhere")
    }

    /// The corners that are worth a label, the most important first: the top, the feet, and then the others.
    fn by_importance(&self) -> impl Iterator<Item = &Corner> {
        [self.top()].into_iter().chain(self.corners.iter().map(|wall| &wall[0])).chain(self.corners.iter().flatten())
    }
}

fn label(number: &Dyadic) -> Label {
    let text = Value::from(number.clone()).shortened(MAX_LABEL);
    Label { tex: (!text.contains(['…', '<'])).then(|| format!("${text}$")), text: text.replace('-', "−") }
}

/// Stretches of an axis that labels have taken.
#[derive(Default)]
struct Taken(Vec<[f64; 2]>);

impl Taken {
    fn claim(&mut self, centre: f64, length: f64) -> bool {
        let [from, to] = [centre - length / 2.0, centre + length / 2.0];
        let is_free = self.0.iter().all(|[start, end]| to <= *start || *end <= from);
        self.0.extend(is_free.then_some([from, to]));
        is_free
    }
}

pub fn scene(game: &ShortGame) -> Scene {
    let (walls, mut scene) = (Walls::of(game), Scene::default());
    let place = |corner: &Corner| {
        let [x, y] = walls.shares(corner);
        [WIDTH * x, -WIDTH * y]
    };
    let ([mast, top], [right, _]) = (place(walls.top()), place(&walls.corners[Side::Two][0]));
    let (ink, guide, axis) = (Paint::line(BLACK, THIN), Paint::dashed(GREY, 0.02), -OVERHANG);
    let (mut rows, mut taxes, mut marked) = (<[Taken; LABEL_ROWS]>::default(), Taken::default(), Taken::default());
    for corner in walls.by_importance() {
        let ([x, y], value) = (place(corner), label(&corner.stop));
        let width = text_width(&value, SMALL_TEXT) + TICK;
        if marked.claim(x, TICK)
            && let Some(row) = rows.iter_mut().position(|row| row.claim(x, width))
        {
            scene.line([x, y], [x, 0.0], guide);
            scene.line([x, 0.0], [x, TICK], ink);
            scene.text([x, LINE * (row + 1) as f64], value, Anchor::Middle);
        }
        if taxes.claim(y, LINE) {
            scene.line([axis, y], [x, y], guide);
            scene.line([axis - TICK, y], [axis, y], ink);
            scene.text([axis - 2.0 * TICK, y], label(&corner.tax), Anchor::End);
        }
    }
    scene.0.push(Shape::Line(vec![[axis, top - MAST], [axis, 0.0], [right + OVERHANG, 0.0]], ink));
    for (wall, color) in walls.corners.iter().zip([BLUE, VERMILION]).filter(|(wall, _)| wall.len() > 1) {
        scene.0.push(Shape::Line(wall.iter().map(place).collect(), Paint::line(color, 0.07)));
    }
    scene.line([mast, top], [mast, top - MAST + 0.2], Paint::line(BLACK, 0.07));
    scene.arrow(vec![[mast, top], [mast, top - MAST]], BLACK);
    scene.text([axis, top - MAST - 0.3], "tax", Anchor::Middle);
    scene.text([right + OVERHANG + 2.0 * TICK, 0.0], "value", Anchor::Start);
    scene
}

/// A row is twice as high as a column is wide.
pub fn text(game: &ShortGame) -> String {
    let walls = Walls::of(game);
    let place = |corner: &Corner| walls.shares(corner).map(|share| share * (COLUMNS - 1) as f64 / 2.0);
    let ([mast, top], [right, _]) = (place(walls.top()), place(&walls.corners[Side::Two][0]));
    let (column, height) = (|x: f64| (2.0 * x).round() as usize, top.round() as usize);
    let mut rows = vec![vec![' '; column(right) + 1]; height + 2];
    for (wall, slant) in walls.corners.iter().zip(['/', '\\']) {
        for piece in wall.windows(2) {
            let ([x, y], [end_x, end_y]) = (place(&piece[0]), place(&piece[1]));
            for (row, line) in rows.iter_mut().enumerate().take(end_y.round() as usize).skip(y.round() as usize) {
                let share = ((row as f64 + 0.5 - y) / (end_y - y)).clamp(0.0, 1.0);
                line[column(x + share * (end_x - x))] = if x == end_x { '|' } else { slant };
            }
        }
    }
    rows[height..].iter_mut().for_each(|row| row[column(mast)] = '|');
    let feet = [&walls.corners[Side::One][0], walls.top(), &walls.corners[Side::Two][0]];
    let [left_stop, mean, right_stop] = feet.map(|corner| Value::from(corner.stop.clone()).shortened(MAX_LABEL));
    let mut lines: Vec<String> = rows.iter().rev().map(|row| String::from_iter(row).trim_end().to_owned()).collect();
    lines.push("─".repeat(column(right) + 1));
    let gap = (column(right) + 1).saturating_sub(left_stop.len() + right_stop.len()).max(1);
    let is_hot = walls.top().tax > Dyadic::ZERO;
    lines.push(if is_hot { format!("{left_stop}{:gap$}{right_stop}", "") } else { left_stop });
    lines.push(format!("mean {mean}, temperature {}", Value::from(game.temperature()).shortened(MAX_LABEL)));
    lines.join("\n")
}
