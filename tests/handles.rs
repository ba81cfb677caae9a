//! The API under the Python package and the language server, which have their own tests in `python/tests`.

use std::path::Path;

use couplet::{Contents, ErrorKind, Handle, Interpreter, Options, SymbolKind};

fn interpreter() -> Interpreter {
    Interpreter::new(Options::default())
}

fn integer(number: i64) -> Handle {
    Handle::new(Contents::Integer(number)).unwrap()
}

#[test]
fn a_value_is_rebuilt_from_its_contents() {
    let mut couplet = interpreter();
    let values = "[none, 2^70, -1/3, \"Δ\", Maker, 1..3, (1, 2), {(0, 1)}, {* 1, 1 *}, {1: [2]}, (a: fano), x -> x]";
    let Contents::List(values) = couplet.value_of("values", values).unwrap().contents() else { panic!("no list") };
    for value in values {
        assert_eq!(Handle::new(value.contents()).unwrap(), value);
    }
}

#[test]
fn contents_that_make_no_value_are_refused() {
    let function = interpreter().get("winner").unwrap();
    for contents in [
        Contents::Fraction(1.into(), 0.into()),
        Contents::Set(vec![function]),
        Contents::Multiset(vec![(integer(1), (-1).into())]),
        Contents::Map(vec![(integer(1), integer(1)), (integer(1), integer(2))]),
        Contents::Record(vec![("a".to_owned(), integer(1)), ("a".to_owned(), integer(2))]),
        Contents::Record(vec![("not a name".to_owned(), integer(1))]),
    ] {
        assert!(Handle::new(contents.clone()).is_err(), "{contents:?}");
    }
}

#[test]
fn handles_are_called_read_and_shown() {
    let mut couplet = interpreter();
    couplet.define("ten", integer(10)).unwrap();
    let function = couplet.value_of("code", "fn f(a, b: 0) = iterate(a - b, n -> n * ten)\nf").unwrap();
    let family = couplet.call(&function, vec![integer(5)], vec![("b".to_owned(), integer(2))]).unwrap();
    let mut members = Vec::new();
    let keep = |member| {
        members.push(member);
        members.len() < 2
    };
    couplet.each_member(&family, 1, keep).unwrap();
    assert_eq!(members, [integer(30), integer(300)]);
    let unknown = couplet.value_of("code", "solve(strong(mnk(9, 9, 5)), timeout: 0.01)").unwrap();
    assert!(matches!(couplet.field(&unknown, "winner").unwrap_err().kind(), ErrorKind::Unknown(_)));
    assert!(couplet.show(&couplet.get("fano").unwrap()).unwrap().svg.is_some());
}

#[test]
fn an_editor_gets_answers_at_every_byte_of_a_half_typed_file() {
    let (mut couplet, path) = (interpreter(), Path::new("typed.cpl"));
    let whole =
        "fn f(Δ, by: 1) {\n  let xs = {* \"🎲{Δ}\" for _ in 1..by *}  # é\n  match xs { [] -> f(by: 2, Δ: 0) }\n}";
    for end in (0..=whole.len()).filter(|&end| whole.is_char_boundary(end)) {
        let text = &whole[..end];
        assert!(couplet.analyse(path, text).errors().iter().all(|error| error.kind() != ErrorKind::Internal));
        assert!(couplet.suggest(path, text, end).iter().all(|word| word.text.starts_with(&text[word.bytes.clone()])));
        assert!(couplet.open_call(path, whole, end).is_none_or(|call| call.signature == "f(Δ, by: 1)"));
    }
    let analysis = couplet.analyse(path, whole);
    let argument = &analysis.mention_at(whole.rfind('Δ').unwrap()).unwrap().symbol;
    assert_eq!((argument.kind(), argument.definition()), (SymbolKind::Parameter, Some((path, 5..7))));
    assert_eq!(couplet.suggest(path, whole, whole.find("xs { ").unwrap() + 2)[0].text, "xs");
}
