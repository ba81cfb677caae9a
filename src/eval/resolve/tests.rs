use std::sync::Arc;

use super::{Diagnostics, Place, Reference, ResolvedStatement, Variable, resolve};
use crate::eval::Error;
use crate::eval::loader::Loader;
use crate::eval::native::Natives;
use crate::eval::scope::Scope;
use crate::syntax::{Source, Span, parse};

fn loader() -> Loader {
    Loader::new(Natives::default(), Vec::new())
}

fn check(text: &str) -> Vec<Error> {
    loader().review(Arc::new(Source::new("test", text)), Scope::default())
}

/// The text that each error points at.
fn culprits(text: &str) -> Vec<String> {
    check(text).iter().map(|error| error.0.places[0].text().to_owned()).collect()
}

/// A text without errors, and the resolution of its last statement.
struct Resolved {
    source: Arc<Source>,
    last: ResolvedStatement,
}

impl Resolved {
    fn new(text: &str) -> Self {
        let source = Arc::new(Source::new("test", text));
        let (mut scope, mut diagnostics, mut last) = (Scope::default(), Diagnostics::default(), None);
        for statement in parse(&source).map_err(Error::from).unwrap() {
            let resolved = last.insert(resolve(&statement, &scope, &mut loader(), &mut diagnostics));
            scope.define(&resolved.defines);
        }
        assert!(diagnostics.errors.is_empty(), "{:?}", diagnostics.errors);
        Self { source, last: last.unwrap() }
    }

    /// Where a piece of the text occurs for the `nth` time, from 0.
    fn span(&self, piece: &str, nth: usize) -> Span {
        let (start, _) = self.source.text.match_indices(piece).nth(nth).unwrap();
        Span::new(&self.source, start..start + piece.len())
    }

    /// Which occurrence of a name defines its `nth` one.
    fn definition(&self, name: &str, nth: usize) -> usize {
        let definition = match &self.last.resolution.references[&self.span(name, nth)] {
            Reference::Variable(variable) => &variable.definition.span,
            Reference::Global(cell) => &cell.definition,
            Reference::Player(_) => panic!("a player has no definition"),
        };
        assert_eq!(definition.text(), name);
        self.source.text[..definition.bytes.start].matches(name).count()
    }

    fn place(&self, name: &str, nth: usize) -> Place {
        let reference = &self.last.resolution.references[&self.span(name, nth)];
        let Reference::Variable(variable) = reference else { panic!("`{name}` is no variable") };
        variable.place
    }

    fn captures(&self, node: &str) -> Vec<(&str, Place)> {
        let captures = &self.last.resolution.captures[&self.span(node, 0)];
        captures.iter().map(|Variable { definition, place }| (&*definition.text, *place)).collect()
    }
}

#[test]
fn every_error_is_reported_in_order() {
    let text = "fn f(x) = a + b\nlet y = f(c, 2)\n[d for z in e]\nfor z in y { test \"t\" { g } }\nf(w: 1)";
    assert_eq!(culprits(text), ["a", "b", "f(c, 2)", "c", "e", "d", "\"t\"", "g", "w"]);
    let compiled = loader().compile(Arc::new(Source::new("test", text)), Scope::default());
    assert_eq!(compiled.err().unwrap().render(false), check(text)[0].render(false));
}

#[test]
fn a_statement_with_a_syntax_error_has_no_other() {
    assert_eq!(culprits("a\nlet (c, c) = d\nb + c"), ["a", "c", "b"]);
}

#[test]
fn nothing_is_run() {
    assert!(check("let x = 1 / 0\nassert false\nfn forever() = forever()\nforever()").is_empty());
}

#[test]
fn a_failed_import_is_not_blamed_on_the_uses_of_its_names() {
    assert_eq!(culprits("a\nuse absent\nb\n(x -> x)()"), ["a", "absent", "(x -> x)()"]);
    assert_eq!(culprits("use absent as short\nshort.member(1)\nb"), ["absent", "b"]);
    assert_eq!(culprits("do { use inner as short; short.member(b) }"), ["inner", "b"]);
}

#[test]
fn only_the_first_errors_get_suggestions() {
    let errors = check(&format!("let board = 1\n{}", "baord\n".repeat(100)));
    assert_eq!(errors.len(), 100);
    assert_eq!(errors[0].0.hint.as_deref(), Some("did you mean `board`?"));
    assert_eq!((errors[99].to_string().as_str(), &errors[99].0.hint), ("`baord` is not defined", &None));
}

#[test]
fn a_call_is_checked_only_where_its_function_is_known() {
    for known in ["f()", "(f)()", "(do { f })()", "(x -> x)()", "fn g() = g(1)", "fn g(a, b) = g(1)"] {
        assert_eq!(check(&format!("fn f(x) = x\n{known}")).len(), 1, "{known}");
    }
    for unknown in ["let g = f; g()", "f -> f()", "y -> (x -> y)()", "fn g() = () -> g(1)", "fn g(a, b) = g(a)"] {
        assert!(check(&format!("fn f(x) = x\n{unknown}")).is_empty(), "{unknown}");
    }
}

#[test]
fn a_use_refers_to_the_innermost_definition_before_it() {
    let text = Resolved::new("let x = 1; let x = 2; do { x; (x -> x)(do { let x = x; x }); x }");
    assert_eq!([2, 4, 6, 7, 8].map(|nth| text.definition("x", nth)), [1, 3, 1, 5, 1]);
}

#[test]
fn a_default_sees_only_the_parameters_before_it() {
    let text = Resolved::new("let b = 1; fn g(a, c: a + b, b: 2) = b");
    assert_eq!([text.definition("a", 1), text.definition("b", 1), text.definition("b", 3)], [0, 0, 2]);
}

#[test]
fn slots_are_used_again_after_their_scope() {
    let text = Resolved::new("fn g(a) = ([b + c for (b, _, c) in a], [d for d in a])\nfn h() = 1");
    assert_eq!([text.place("b", 0), text.place("c", 0), text.place("d", 0)], [1, 2, 1].map(Place::Local));
    assert_eq!(["g", "h"].map(|name| text.last.resolution.bodies[&text.span(name, 0)].slots), [3, 0]);
}

#[test]
fn a_variable_is_captured_once_by_every_function_between() {
    let text = Resolved::new("fn g(a, b) = x -> y -> (b, x, b, g)");
    assert_eq!(text.captures("x -> y -> (b, x, b, g)"), [("b", Place::Local(1)), ("g", Place::Adjacent(0))]);
    assert_eq!(
        text.captures("y -> (b, x, b, g)"),
        [("b", Place::Captured(0)), ("x", Place::Local(0)), ("g", Place::Captured(1))]
    );
    assert_eq!((text.place("b", 2), text.definition("b", 2)), (Place::Captured(0), 0));
}

#[test]
fn adjacent_functions_share_their_captures() {
    let text = Resolved::new("(a, b) -> do { fn g() = h() + b; fn h() = a + b; g }");
    assert_eq!(text.captures("g"), [("b", Place::Local(1)), ("a", Place::Local(0))]);
    assert_eq!((text.place("h", 0), text.definition("h", 0)), (Place::Adjacent(1), 1));
}

#[test]
fn a_lazy_comprehension_captures_variables_but_not_globals() {
    let text = Resolved::new("let k = 1; (a, b) -> (a + k + x for x in b)");
    let lazy = "a + k + x for x in b";
    assert_eq!(text.captures(lazy), [("b", Place::Local(1)), ("a", Place::Local(0))]);
    assert_eq!(text.last.resolution.bodies[&text.span(lazy, 0)].globals.len(), 1);
}
