//! Parts and forms against plain definitions, on seeded random boards and graphs.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{Layers, Symmetries, on_a_graph, on_a_grid};
use crate::model::{Hypergraph, Value};
use crate::solve::testing::{all_permutations, random_board, seeds};

type Motion = fn([i64; 2]) -> [i64; 2];
type Cells = Vec<BTreeSet<[i64; 2]>>;

/// The boards fill each frame of a small set, or are too large for any.
fn random_cells(rng: &mut Rng) -> Cells {
    let boards = [[8, 8], [6, 10], [5, 12], [4, 15], [3, 20], [2, 30], [3, 3], [1, 5], [4, 4], [9, 9], [1, 40]];
    let (mut sides, density) = (boards[rng.usize(..boards.len())], rng.u8(..=100));
    rng.shuffle(&mut sides);
    let all = move || (0..sides[0]).flat_map(move |row| (0..sides[1]).map(move |column| [row, column]));
    (0..rng.usize(1..=3)).map(|_| all().filter(|_| rng.u8(..100) < density).collect()).collect()
}

fn value_of(cells: &Cells) -> Value {
    let mut sets: Vec<Value> = cells.iter().map(|set| Value::set(set.iter().map(|cell| Value::point(cell)))).collect();
    if sets.len() == 1 { sets.remove(0) } else { Value::tuple(sets) }
}

fn layers_of(cells: &Cells) -> Layers {
    Layers::of(value_of(cells)).unwrap()
}

fn mapped(cells: &Cells, image: impl Fn([i64; 2]) -> [i64; 2]) -> Cells {
    cells.iter().map(|set| set.iter().copied().map(&image).collect()).collect()
}

/// In the order of their least members.
fn classes<T: Ord + Copy>(mut rest: BTreeSet<T>, touch: impl Fn(T, T) -> bool) -> Vec<BTreeSet<T>> {
    let mut classes = Vec::new();
    while let Some(first) = rest.pop_first() {
        let mut class = BTreeSet::from([first]);
        while let Some(&next) = rest.iter().find(|&&other| class.iter().any(|&member| touch(member, other))) {
            class.extend(rest.take(&next));
        }
        classes.push(class);
    }
    classes
}

#[test]
fn cells_fall_into_their_connected_parts() {
    for mut rng in seeds(1_000) {
        let (cells, diagonal) = (random_cells(&mut rng), rng.bool());
        let touch = |a: [i64; 2], b: [i64; 2]| {
            let [down, across] = [0, 1].map(|axis| a[axis].abs_diff(b[axis]));
            if diagonal { down.max(across) == 1 } else { down + across == 1 }
        };
        let parts = classes(cells.iter().flatten().copied().collect(), touch);
        let wanted = Value::list(parts.iter().map(|part| value_of(&cells.iter().map(|set| set & part).collect())));
        assert_eq!(on_a_grid::connected_parts(&layers_of(&cells), diagonal).unwrap(), wanted);
        assert_eq!(Value::from(on_a_grid::parts_of_any_size(&layers_of(&cells), diagonal).unwrap()), wanted);
    }
}

#[test]
fn the_normal_form_is_an_image_that_all_images_share() {
    for mut rng in seeds(1_000) {
        let (cells, flips, transposes) = (random_cells(&mut rng), [rng.bool(), rng.bool()], rng.bool());
        let generators: [(bool, Motion); 3] =
            [(flips[0], |[r, c]| [-r, c]), (flips[1], |[r, c]| [r, -c]), (transposes, |[r, c]| [c, r])];
        let mut images = BTreeSet::from([cells.clone()]);
        for (_, generator) in generators.iter().filter(|(is_chosen, _)| *is_chosen).cycle().take(9) {
            images.extend(images.clone().iter().map(|image| mapped(image, generator)));
        }
        let symmetries = Symmetries::generated_by(flips, transposes);
        let (form, mut is_an_image) = (on_a_grid::form_of_any_size(&layers_of(&cells), symmetries).unwrap(), false);
        for image in &images {
            let least = [0, 1].map(|axis| image.iter().flatten().map(|cell| cell[axis]).min().unwrap_or(0));
            for shift in [[0, 0], [rng.i64(0..3), rng.i64(0..3)], [-1 << 40, 70]] {
                let moved = mapped(image, |cell| [0, 1].map(|axis| cell[axis] - least[axis] + shift[axis]));
                assert_eq!(on_a_grid::normal_form(&layers_of(&moved), symmetries).unwrap(), form);
                is_an_image |= value_of(&moved) == form;
            }
        }
        assert!(is_an_image, "{form}");
    }
}

fn vertex_layers(sets: &[BTreeSet<u32>; 2]) -> Layers {
    Layers::of(Value::tuple(sets.iter().map(|set| Value::set(set.iter().copied())))).unwrap()
}

fn are_adjacent(graph: &Hypergraph, a: u32, b: u32) -> bool {
    graph.edges().contains(&vec![a.min(b), a.max(b)])
}

fn random_layers(rng: &mut Rng, size: u32) -> [BTreeSet<u32>; 2] {
    [(); 2].map(|()| (0..size).filter(|_| rng.bool()).collect())
}

#[test]
fn vertices_fall_into_their_connected_parts() {
    for mut rng in seeds(300) {
        let (graph, sets) = (random_board(&mut rng, 70, 60, 2..=2), random_layers(&mut rng, 70));
        let parts = classes(&sets[0] | &sets[1], |a, b| are_adjacent(&graph, a, b));
        let wanted = Value::list(parts.iter().map(|part| vertex_layers(&sets.each_ref().map(|set| set & part)).0));
        assert_eq!(on_a_graph::connected_parts(&vertex_layers(&sets), &graph).unwrap(), wanted);
    }
}

#[test]
fn equal_keys_mean_isomorphic_positions_and_mostly_the_converse() {
    let (mut forms_by_key, mut keys_by_form) = (hashbrown::HashMap::new(), hashbrown::HashMap::new());
    for mut rng in seeds(4_000) {
        let edges = rng.usize(..10);
        let (graph, sets) = (random_board(&mut rng, 5, edges, 2..=2), random_layers(&mut rng, 5));
        let vertices = Vec::from_iter(&sets[0] | &sets[1]);
        let written = |order: Vec<u32>| -> Vec<bool> {
            let order: Vec<u32> = order.iter().map(|&place| vertices[place as usize]).collect();
            let row = |&a: &u32| {
                sets.iter()
                    .map(move |set| set.contains(&a))
                    .chain(order.iter().map(|&b| are_adjacent(&graph, a, b)).collect::<Vec<_>>())
            };
            order.iter().flat_map(row).collect()
        };
        let form = all_permutations(vertices.len()).into_iter().map(written).min().unwrap();
        let key = on_a_graph::shape_key(&vertex_layers(&sets), &graph).unwrap();
        assert_eq!(*forms_by_key.entry(key.clone()).or_insert(form.clone()), form);
        keys_by_form.insert(form, key);
    }
    assert!(100 * forms_by_key.len() <= 102 * keys_by_form.len());
}
