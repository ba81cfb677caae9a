//! Putting each label beside its vertex, where it is farthest from the lines and from the other labels.

use super::geometry::{distance, distance_to_segment};
use crate::budget::checkpoint;
use crate::render::scene::{At, SMALL_TEXT, around};

const DIRECTIONS: u32 = 16;
/// More room than this is no better.
const ENOUGH: f64 = 0.35;

/// The middle of each label, given its width and how far it must keep from the middle of its vertex.
pub fn label_places(vertices: &[At], lines: &[[At; 2]], widths: &[f64], gap: f64) -> Vec<At> {
    let centre = [0, 1].map(|axis| vertices.iter().map(|at| at[axis]).sum::<f64>() / vertices.len() as f64);
    let (mut obstacles, mut places) = (lines.to_vec(), Vec::new());
    obstacles.extend(vertices.iter().map(|&at| [at, at]));
    for (&vertex, &width) in vertices.iter().zip(widths) {
        checkpoint(16 * obstacles.len());
        let reach = gap + width + SMALL_TEXT + ENOUGH;
        let near: Vec<[At; 2]> =
            obstacles.iter().copied().filter(|&line| distance_to_segment(vertex, line) < reach).collect();
        let merit = |&at: &At| {
            checkpoint(32 * near.len());
            let probes = [-0.4, 0.0, 0.4].map(|share| [at[0] + share * width, at[1]]);
            let gaps = near.iter().flat_map(|&line| probes.map(|probe| distance_to_segment(probe, line)));
            // Where there is room all round, labels go outwards, and else downwards.
            gaps.fold(ENOUGH, f64::min) + 0.02 * distance(at, centre) + 0.001 * at[1]
        };
        let candidates = (0..DIRECTIONS).map(|direction| {
            let [x, y] = around([0.0; 2], 1.0, f64::from(direction) / f64::from(DIRECTIONS));
            [vertex[0] + x * (gap + width / 2.0), vertex[1] + y * (gap + SMALL_TEXT / 2.0)]
        });
        // Rounding keeps a tie from depending on the last bits of a sine.
        let best = candidates.max_by_key(|at| (merit(at) * 1e6).round() as i64).unwrap_or(vertex);
        obstacles.push([-0.5, 0.5].map(|share| [best[0] + share * width, best[1]]));
        places.push(best);
    }
    places
}
