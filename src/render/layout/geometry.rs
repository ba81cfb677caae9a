//! Points, lines and circles in the plane.

use crate::render::scene::{At, between};

pub fn distance(a: At, b: At) -> f64 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}

/// Twice the signed area of a triangle.
fn turn(a: At, b: At, c: At) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

/// How far along a line the point nearest to `at` lies: 0 at its first end, and 1 at its second.
pub fn share_along(at: At, [from, to]: [At; 2]) -> f64 {
    let along = (at[0] - from[0]) * (to[0] - from[0]) + (at[1] - from[1]) * (to[1] - from[1]);
    along / distance(from, to).powi(2).max(f64::MIN_POSITIVE)
}

pub fn distance_to_line(at: At, [from, to]: [At; 2]) -> f64 {
    turn(from, to, at).abs() / distance(from, to)
}

pub fn distance_to_segment(at: At, ends: [At; 2]) -> f64 {
    distance(at, between(ends[0], ends[1], share_along(at, ends).clamp(0.0, 1.0)))
}

pub fn crosses([a, b]: [At; 2], [c, d]: [At; 2]) -> bool {
    turn(a, b, c) * turn(a, b, d) < 0.0 && turn(c, d, a) * turn(c, d, b) < 0.0
}

/// Where two lines meet, unless they are parallel.
pub fn meeting([a, b]: [At; 2], [c, d]: [At; 2]) -> Option<At> {
    let (from, to) = (turn(c, d, a), turn(c, d, b));
    ((from - to).abs() > 1e-9).then(|| between(a, b, from / (from - to)))
}

/// The centre of the circle through three points, unless they lie on a line.
pub fn circumcentre([a, b, c]: [At; 3]) -> Option<At> {
    let bisector = |from: At, to: At| {
        let middle = between(from, to, 0.5);
        [middle, [middle[0] - (to[1] - from[1]), middle[1] + (to[0] - from[0])]]
    };
    meeting(bisector(a, b), bisector(b, c))
}

/// The corners of the convex hull, in order, by Andrew's monotone chain.
pub fn hull(mut points: Vec<At>) -> Vec<At> {
    points.sort_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    let mut corners = Vec::new();
    for _ in 0..2 {
        let mut chain: Vec<At> = Vec::new();
        for &point in &points {
            while matches!(chain[..], [.., a, b] if turn(a, b, point) <= 1e-9) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        corners.append(&mut chain);
        points.reverse();
    }
    corners
}

/// The distance from a point to a [`hull`], which is 0 inside it.
pub fn distance_to_hull(at: At, corners: &[At]) -> f64 {
    let sides = || (0..corners.len()).map(|index| [corners[index], corners[(index + 1) % corners.len()]]);
    if sides().all(|[a, b]| turn(a, b, at) >= 0.0) {
        return 0.0;
    }
    sides().map(|side| distance_to_segment(at, side)).fold(f64::INFINITY, f64::min)
}
