//! A directed graph, such as that of a game, as boxes and arrows.

use super::names::Names;
use crate::model::{Digraph, Invalid, invalid};
use crate::render::layout::Edge;
use crate::render::layout::geometry::distance;
use crate::render::layout::layers::{self, Layers, MAX_NODES};
use crate::render::scene::{Anchor, At, BLACK, BLUE, PALE, Paint, Scene, Shape, between, rectangle};

const MAX_VERTICES: usize = 500;
const HEIGHT: f64 = 0.6;
/// The least and the greatest gap between two layers. Arcs that run far sideways need a wide one.
const GAPS: [f64; 2] = [0.7, 4.0];
const LOOP: f64 = 0.2;

pub fn draw(graph: &Digraph) -> Result<Scene, Invalid> {
    let too_large =
        || invalid!("this graph is too large to lay out").hint("Graphviz can draw it, if you save it as .dot");
    if graph.vertices.len() > MAX_VERTICES || graph.arcs.len() > MAX_NODES {
        return Err(too_large());
    }
    let (names, mut scene) = (Names::of(&graph.vertices), Scene::default());
    let widths: Vec<f64> = names.widths().into_iter().map(|width| (width + 0.25).max(HEIGHT)).collect();
    let (loops, arcs): (Vec<Edge>, Vec<Edge>) =
        graph.arcs.iter().map(|&(from, to)| [from as usize, to as usize]).partition(|[from, to]| from == to);
    let mut room = widths.clone();
    loops.iter().for_each(|&[vertex, _]| room[vertex] += 4.0 * LOOP);
    let layers = layers::layout(&room, &arcs).ok_or_else(too_large)?;
    let ys = heights(&layers);
    let at = |node: usize| [layers.x[node], ys[layers.layer[node]]];
    let [starts, ends] = [true, false].map(|is_upper| ports(&layers, &widths, is_upper));
    for (arc, route) in layers.routes.iter().enumerate() {
        // It runs straight down through each layer that it passes, so that it meets no box.
        let mut corners = vec![[starts[arc], at(route[0])[1] + HEIGHT / 2.0]];
        for [x, y] in route[1..route.len() - 1].iter().map(|&node| at(node)) {
            corners.extend([[x, y - HEIGHT / 2.0], [x, y + HEIGHT / 2.0]]);
        }
        corners.push([ends[arc], at(route[route.len() - 1])[1] - HEIGHT / 2.0]);
        if route[0] != arcs[arc][0] {
            corners.reverse();
        }
        scene.arrow(rounded_off(&corners), BLUE);
    }
    for [vertex, _] in loops {
        let [x, y] = [at(vertex)[0] + widths[vertex] / 2.0, at(vertex)[1]];
        let corners =
            [(0.0, -0.6), (2.2, -1.6), (2.2, 1.6), (0.0, 0.6)].map(|(right, down)| [x + LOOP * right, y + LOOP * down]);
        scene.arrow(rounded_off(&corners), BLUE);
    }
    for (vertex, name) in names.shown.iter().enumerate() {
        scene.0.push(Shape::Polygon(rectangle(at(vertex), widths[vertex], HEIGHT), Paint::outlined(PALE, BLACK)));
        scene.text(at(vertex), name.clone(), Anchor::Middle);
    }
    names.explain(&mut scene);
    Ok(scene)
}

/// The middle of each layer.
fn heights(layers: &Layers) -> Vec<f64> {
    let mut gaps = vec![GAPS[0]; layers.layer.iter().max().map_or(0, |last| last + 1)];
    for step in layers.routes.iter().flat_map(|route| route.windows(2)) {
        let gap = &mut gaps[layers.layer[step[1]]];
        *gap = gap.max(0.3 * (layers.x[step[0]] - layers.x[step[1]]).abs()).min(GAPS[1]);
    }
    let mut y = 0.0;
    let next = |gap: f64| {
        y += gap + HEIGHT;
        y
    };
    gaps.into_iter().map(next).collect()
}

/// Where each arc leaves its upper box, or else meets its lower one. The arcs of a box are spread along its side.
fn ports(layers: &Layers, widths: &[f64], is_upper: bool) -> Vec<f64> {
    let (mut ports, mut at_vertex) = (vec![0.0; layers.routes.len()], vec![Vec::new(); widths.len()]);
    for (arc, route) in layers.routes.iter().enumerate() {
        let [own, next] = if is_upper { [0, 1] } else { [route.len() - 1, route.len() - 2] };
        at_vertex[route[own]].push((layers.x[route[next]], arc));
    }
    for (vertex, mut arcs) in at_vertex.into_iter().enumerate() {
        arcs.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (place, &(_, arc)) in arcs.iter().enumerate() {
            ports[arc] = layers.x[vertex] + widths[vertex] * ((place as f64 + 0.5) / arcs.len() as f64 - 0.5);
        }
    }
    ports
}

/// A path with a short curve at each inner corner.
fn rounded_off(corners: &[At]) -> Vec<At> {
    let mut path = vec![corners[0]];
    for bend in corners.windows(3) {
        let [from, to] = [bend[0], bend[2]].map(|end| between(bend[1], end, (0.3 / distance(bend[1], end)).min(0.5)));
        path.extend(
            [0.0, 0.33, 0.67, 1.0]
                .map(|share| between(between(from, bend[1], share), between(bend[1], to, share), share)),
        );
    }
    path.push(corners[corners.len() - 1]);
    path
}
