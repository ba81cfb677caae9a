//! Symmetries and isomorphisms of boards, by canonaut (McKay's nauty). Every map is checked.

use std::cell::RefCell;

use canonaut::refine::GraphContext;
use canonaut::search::canonicalize;
use canonaut::structs::{BitSetOpsMSB0, CanonautOptions, Statistics};

use super::permutations::{Permutation, inverse};
use super::refinement::{Partition, refine};
use crate::budget::{Budget, Limit, Limited, checkpoint, on_large_stack};
use crate::model::unlisted::{Definition, Subgraph};
use crate::model::{Digraph, Hypergraph, Positional, Side, State, Vertex};

/// The adjacency matrix is dense, so vertices and edges together are limited.
const MAX_NODES: Limit = Limit::new(30_000, "vertices and edges together in a search for symmetries");
/// Choosing the best cell to branch on takes cubic time, so a larger graph branches on its first.
const MAX_NODES_WITH_CHOICE: usize = 1_000;

thread_local! {
    /// canonaut's callbacks are plain functions, so what they share is kept here.
    static GENERATORS: RefCell<Vec<Permutation>> = const { RefCell::new(Vec::new()) };
    static ARCS: RefCell<Vec<Vec<u32>>> = const { RefCell::new(Vec::new()) };
}

/// A graph with coloured nodes. An undirected one has each arc both ways.
struct Graph {
    colors: Vec<u32>,
    arcs: Vec<Vec<u32>>,
}

/// Coloured vertices, and sorted edges in several colours.
pub struct Structure<'a> {
    pub colors: Vec<u32>,
    pub edges: Vec<&'a [Vec<Vertex>]>,
}

impl<'a> Structure<'a> {
    pub fn of_board(board: &'a Hypergraph) -> Self {
        Self { colors: vec![0; board.size()], edges: vec![board.edges()] }
    }

    /// A game's board with the edges of each side, and nothing on it.
    pub fn of_game(game: &'a Positional) -> Self {
        let mut edges = Side::BOTH.map(|side| game.edges_of(side)).to_vec();
        edges.dedup();
        Self { colors: vec![0; game.board.size()], edges }
    }

    /// The same with the vertices coloured by a position.
    pub fn of_position(game: &'a Positional, state: &State) -> Self {
        let mut colors: Vec<u32> = state.owners.iter().map(|owner| owner.map_or(0, |side| 1 + side as u32)).collect();
        state.offered().for_each(|vertex| colors[vertex as usize] = 3);
        Self { colors, ..Self::of_game(game) }
    }

    fn nodes(&self) -> usize {
        self.colors.len() + self.edges.iter().map(|edges| edges.len()).sum::<usize>()
    }

    /// Whether it is within the limit of the search.
    pub fn is_small(&self) -> bool {
        MAX_NODES.admit(self.nodes()).is_ok()
    }

    /// The incidence graph.
    fn graph(&self) -> Limited<Graph> {
        MAX_NODES.admit(self.nodes())?;
        let (mut colors, mut arcs) = (self.colors.clone(), vec![Vec::new(); self.colors.len()]);
        let first_edge_color = colors.iter().max().map_or(0, |color| color + 1);
        for (edges, color) in self.edges.iter().zip(first_edge_color..) {
            for edge in *edges {
                checkpoint(4 * edge.len());
                edge.iter().for_each(|&vertex| arcs[vertex as usize].push(colors.len() as u32));
                arcs.push(edge.clone());
                colors.push(color);
            }
        }
        Ok(Graph { colors, arcs })
    }

    fn maps_onto(&self, other: &Self, image: &[Vertex]) -> bool {
        let keeps_edges = |(mine, theirs): (&&[Vec<Vertex>], &&[Vec<Vertex>])| {
            mine.iter().all(|edge| {
                checkpoint(32 + edge.len());
                let mut moved: Vec<Vertex> = edge.iter().map(|&vertex| image[vertex as usize]).collect();
                moved.sort_unstable();
                theirs.binary_search(&moved).is_ok()
            })
        };
        self.colors.iter().zip(image).all(|(color, &to)| other.colors.get(to as usize) == Some(color))
            && self.edges.iter().zip(&other.edges).all(keeps_edges)
    }

    /// Generators of the group of all symmetries.
    pub fn generators(&self, budget: &Budget) -> Limited<Vec<Permutation>> {
        if self.colors.is_empty() {
            return Ok(Vec::new());
        }
        let (mut generators, _) = search(self.graph()?, budget)?;
        for generator in &mut generators {
            generator.truncate(self.colors.len());
            assert!(self.maps_onto(self, generator), "canonaut gave a false symmetry");
        }
        Ok(generators)
    }

    /// The new name of each vertex in the canonical form.
    pub fn canonical_names(&self, budget: &Budget) -> Limited<Permutation> {
        if self.colors.is_empty() {
            return Ok(Vec::new());
        }
        // The vertices have the least colours, so they come before the edges.
        Ok(inverse(&search(self.graph()?, budget)?.1[..self.colors.len()]))
    }

    pub fn is_isomorphic(&self, other: &Self, budget: &Budget) -> Limited<bool> {
        let sizes = |structure: &Self| {
            (structure.colors.len(), structure.edges.iter().map(|edges| edges.len()).collect::<Vec<_>>())
        };
        if sizes(self) != sizes(other) || self.colors.is_empty() {
            return Ok(sizes(self) == sizes(other));
        }
        let (mine, theirs) = (search(self.graph()?, budget)?.1, search(other.graph()?, budget)?.1);
        let mut image = vec![0; mine.len()];
        mine.iter().zip(theirs).for_each(|(&from, to)| image[from as usize] = to);
        Ok(self.maps_onto(other, &image[..self.colors.len()]))
    }
}

/// Generators of the symmetries that a board has from what it is defined by, without a list of its own edges. It may
/// have others too. There are none to go by if it is defined by a test.
pub fn inherited_generators(board: &Hypergraph, budget: &Budget) -> Limited<Option<Vec<Permutation>>> {
    let (kind, graph) = match board.definition() {
        None => return Structure::of_board(board).generators(budget).map(Some),
        Some(Definition::DominatingSets(inner) | Definition::Transversals(inner)) => {
            return inherited_generators(inner, budget);
        }
        Some(Definition::MinimalSets { .. }) => return Ok(None),
        Some(Definition::Subgraphs { kind, graph }) => (kind, graph),
    };
    let mut structure = Structure::of_board(graph);
    if let Subgraph::Paths(ends) = kind {
        ends.iter().for_each(|&end| structure.colors[end as usize] = 1);
    }
    let on_edges = |image: &Permutation| {
        let moved = |edge: &Vec<Vertex>| {
            checkpoint(16);
            let [from, to] = [image[edge[0] as usize], image[edge[1] as usize]];
            graph.edges().partition_point(|other| other[..] < [from.min(to), from.max(to)][..]) as Vertex
        };
        graph.edges().iter().map(moved).collect()
    };
    Ok(Some(structure.generators(budget)?.iter().map(on_edges).collect()))
}

/// The generators of the symmetries of a graph with coloured nodes, and those nodes in canonical order: by colour
/// first.
pub fn label_graph(colors: Vec<u32>, arcs: Vec<Vec<u32>>, budget: &Budget) -> Limited<(Vec<Permutation>, Vec<u32>)> {
    if colors.is_empty() { Ok(Default::default()) } else { search(Graph { colors, arcs }, budget) }
}

/// The generators, and the nodes in canonical order.
fn search(graph: Graph, budget: &Budget) -> Limited<(Vec<Permutation>, Vec<u32>)> {
    let (size, words) = (graph.arcs.len(), graph.arcs.len().div_ceil(usize::BITS as usize));
    budget.reserve(2 * size * words, size_of::<usize>())?;
    let (mut matrix, mut canonical) = (vec![0; size * words], vec![0; size * words]);
    for (row, targets) in matrix.chunks_mut(words).zip(&graph.arcs) {
        checkpoint(words + targets.len());
        targets.iter().for_each(|&target| row.set_bit(target as usize));
    }
    let mut nodes: Vec<u32> = (0..size as u32).collect();
    nodes.sort_by_key(|&node| graph.colors[node as usize]);
    let color_at = |place: usize| nodes.get(place).map(|&node| graph.colors[node as usize]);
    let mut marks: Vec<u32> = (0..size).map(|place| u32::from(color_at(place) == color_at(place + 1))).collect();
    let mut options = options(size);
    ARCS.set(graph.arcs);
    let mut run = || {
        canonicalize(
            &matrix,
            &mut nodes,
            &mut marks,
            None,
            &mut vec![0; size],
            &mut options,
            &mut Statistics::new(),
            &mut [],
            words as u32,
            size as u32,
            Some(&mut canonical),
            &mut GraphContext::new(size),
        );
    };
    // canonaut recurses once for each node that it fixes.
    let finished = budget.enforce(|| on_large_stack(size * 1_024 + (1 << 20), &mut run));
    let (generators, _) = (GENERATORS.take(), ARCS.take());
    finished.map(|()| (generators, nodes))
}

fn options(size: usize) -> CanonautOptions {
    CanonautOptions {
        // Without this canonaut 1.0 stops at its first generator.
        get_canonical: true,
        // For an undirected graph canonaut 1.0 takes some symmetries for granted, and then prunes branches that hold
        // others. As a directed graph it has the same symmetries, and each is looked for.
        digraph: true,
        default_partition: false,
        target_cell_level: if size > MAX_NODES_WITH_CHOICE { 0 } else { 100 },
        user_automorphism_procedure: Some(|_, generator, _, _, _, _| {
            GENERATORS.with_borrow_mut(|generators| generators.push(generator.to_vec()));
        }),
        user_refinement_procedure: Some(|_, nodes, marks, level, cells, _, active, code, _, _, _| {
            let partition = Partition { nodes, marks, level: level.cast_unsigned(), cells, active };
            *code = ARCS.with_borrow(|arcs| refine(arcs, partition));
        }),
        ..CanonautOptions::default()
    }
}

/// Compares the canonical forms of two directed graphs.
pub fn digraphs_are_isomorphic(a: &Digraph, b: &Digraph, budget: &Budget) -> Limited<bool> {
    let size = a.vertices.len();
    if (size, a.arcs.len()) != (b.vertices.len(), b.arcs.len()) || size == 0 {
        return Ok(size == 0 && b.vertices.is_empty());
    }
    MAX_NODES.admit(size)?;
    let canonical_arcs = |digraph: &Digraph| {
        let mut graph = Graph { colors: vec![0; size], arcs: vec![Vec::new(); size] };
        digraph.arcs.iter().for_each(|&(from, to)| graph.arcs[from as usize].push(to));
        let rank = inverse(&search(graph, budget)?.1);
        let mut arcs: Vec<_> =
            digraph.arcs.iter().map(|&(from, to)| (rank[from as usize], rank[to as usize])).collect();
        arcs.sort_unstable();
        Limited::Ok(arcs)
    };
    Ok(canonical_arcs(a)? == canonical_arcs(b)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::permutations::Chain;
    use crate::solve::testing::{all_permutations, random_board, seeds};

    #[test]
    fn groups_and_isomorphisms_agree_with_trying_every_permutation() {
        let budget = Budget::default();
        for mut rng in seeds(400) {
            let (size, edges) = (rng.usize(0..=6), rng.usize(0..=7));
            let [a, b] = [(); 2].map(|()| random_board(&mut rng, size, edges, 0..=3));
            let (mine, theirs) = (Structure::of_board(&a), Structure::of_board(&b));
            let expected: Vec<_> =
                all_permutations(size).into_iter().filter(|image| mine.maps_onto(&mine, image)).collect();
            let chain = Chain::new(size, &mine.generators(&budget).unwrap(), &budget).unwrap();
            assert_eq!(chain.order(), expected.len().into(), "{:?}", a.edges());
            assert_eq!((0..expected.len()).map(|index| chain.element(index.into())).collect::<Vec<_>>(), expected);
            let alike = a.edges().len() == b.edges().len()
                && all_permutations(size).iter().any(|image| mine.maps_onto(&theirs, image));
            assert_eq!(mine.is_isomorphic(&theirs, &budget), Ok(alike));
        }
    }

    /// A triangle beside a square, and another graph in which canonaut's shortcut lost symmetries under some names.
    #[test]
    fn the_group_does_not_depend_on_the_names() {
        let budget = &Budget::default();
        for (edges, order) in [
            (&[[0, 4], [0, 7], [1, 5], [1, 6], [2, 5], [2, 6], [4, 7]][..], 48_u32),
            (&[[0, 4], [0, 6], [1, 4], [1, 7], [2, 5], [2, 6], [3, 5], [3, 7], [4, 6], [5, 7]], 4),
        ] {
            for mut rng in seeds(200) {
                let (mut names, mut arcs): (Vec<u32>, _) = ((0..8).collect(), vec![Vec::new(); 8]);
                rng.shuffle(&mut names);
                let edges: Vec<Vec<u32>> = edges.iter().map(|edge| edge.map(|end| names[end]).to_vec()).collect();
                for edge in &edges {
                    arcs[edge[0] as usize].push(edge[1]);
                    arcs[edge[1] as usize].push(edge[0]);
                }
                let of_board = Structure::of_board(&Hypergraph::new(8, edges).unwrap()).generators(budget).unwrap();
                for generators in [of_board, label_graph(vec![0; 8], arcs, budget).unwrap().0] {
                    assert_eq!(Chain::new(8, &generators, budget).unwrap().order(), order.into());
                }
            }
        }
    }

    #[test]
    fn a_renamed_digraph_is_isomorphic_and_one_with_other_degrees_is_not() {
        for mut rng in seeds(200) {
            let size = rng.u32(2..40);
            let arcs: Vec<_> =
                (0..2 * size).map(|_| (rng.u32(1..size), rng.u32(1..size))).filter(|(from, to)| from != to).collect();
            let mut labels: Vec<_> = (0..size).map(crate::model::Value::from).collect();
            let graph = Digraph::new(&labels, arcs.iter().copied());
            rng.shuffle(&mut labels);
            assert_eq!(
                digraphs_are_isomorphic(&graph, &Digraph::new(&labels, arcs.iter().copied()), &Budget::default()),
                Ok(true)
            );
            let star =
                |outwards| Digraph::new(&labels, (1..size).map(|leaf| if outwards { (0, leaf) } else { (leaf, 0) }));
            assert_eq!(digraphs_are_isomorphic(&star(true), &star(false), &Budget::default()), Ok(size == 2));
        }
    }
}
