//! A partition into pairs, as chords of a circle.

use super::MAX_LABEL;
use crate::model::{Invalid, Label, Pairs, Value, invalid};
use crate::render::layout::circle_radius;
use crate::render::layout::geometry::distance_to_line;
use crate::render::scene::{Anchor, At, BLACK, BLUE, GREY, Paint, Scene, THIN, WHITE, around, between};

const MAX_POINTS: u64 = 2_000;
/// More points have no labels.
const MAX_LABELLED: usize = 100;

/// Evenly spaced points, clockwise from the top.
struct Circle {
    points: usize,
    radius: f64,
}

impl Circle {
    fn new(points: usize) -> Self {
        Self { points, radius: circle_radius(points) }
    }

    fn at(&self, index: usize, beyond: f64) -> At {
        around([0.0; 2], self.radius + beyond, index as f64 / self.points as f64)
    }

    fn label(&self, scene: &mut Scene, index: usize, label: &Value, gap: f64) {
        let lean = self.at(index, 0.0)[0] / self.radius;
        let anchor = if lean.abs() < 0.25 {
            Anchor::Middle
        } else if lean > 0.0 {
            Anchor::Start
        } else {
            Anchor::End
        };
        scene.text(self.at(index, gap + 0.15 * (1.0 - lean.abs())), Label::shortened(label, MAX_LABEL), anchor);
    }
}

/// Each pair is a chord, which bears its difference where it is farthest from the others.
pub fn draw(pairs: &Pairs) -> Result<Scene, Invalid> {
    let problem = &pairs.problem;
    if problem.size() > MAX_POINTS {
        return Err(invalid!("a partition is drawn for up to {MAX_POINTS} points"));
    }
    let points = problem.ground().listed().map_or_else(|| (0..problem.size().cast_signed()).collect(), <[i64]>::to_vec);
    let (circle, mut scene) = (Circle::new(points.len()), Scene::default());
    let at = |point: i64| circle.at(points.partition_point(|&other| other < point), 0.0);
    let chords: Vec<[At; 2]> =
        pairs.starts.iter().enumerate().map(|(index, &start)| [at(start), at(problem.end(start, index))]).collect();
    scene.disc([0.0; 2], circle.radius, Paint::line(GREY, THIN));
    chords.iter().for_each(|&[from, to]| scene.line(from, to, Paint::line(BLUE, 0.06)));
    if points.len() > MAX_LABELLED {
        return Ok(scene);
    }
    for (index, &point) in points.iter().enumerate() {
        let is_used = chords.iter().flatten().any(|&end| end == at(point));
        scene.disc(at(point), 0.1, Paint::outlined(if is_used { BLACK } else { WHITE }, BLACK));
        circle.label(&mut scene, index, &problem.point(point), 0.28);
    }
    for (chord, difference) in chords.iter().zip(problem.values()) {
        let clearance = |at: &At| {
            chords.iter().filter(|other| *other != chord).map(|&other| distance_to_line(*at, other)).fold(0.6, f64::min)
        };
        let places = [0.2, 0.8, 0.3, 0.7, 0.4, 0.6, 0.5].map(|share| between(chord[0], chord[1], share));
        let inner = places.into_iter().filter(|at| at[0].hypot(at[1]) < circle.radius - 0.35);
        let place = inner
            .max_by(|a, b| clearance(a).total_cmp(&clearance(b)))
            .unwrap_or_else(|| between(places[6], [0.0; 2], 0.3 / circle.radius));
        let text = Label::shortened(difference, MAX_LABEL);
        scene.disc(place, 0.1 + 0.08 * text.text.len() as f64, Paint::solid(WHITE));
        scene.text(place, text, Anchor::Middle);
    }
    Ok(scene)
}
