//! Statements and definitions.

use super::ast::{Argument, Clause, Expr, ExprKind, Function, Name, Parameter, Pattern, Statement};
use super::rewrite::updated;
use super::{Builder, Doc, MAX_NESTING, Pair, Parsed, Rule, Span, SyntaxError, next, parts, scan};

impl Builder<'_> {
    pub(super) fn statements(&mut self, pair: Pair<'_>) -> Parsed<Vec<Statement>> {
        parts(pair).map(|part| self.statement(part)).collect::<Parsed<_>>().map(grouped)
    }

    fn statement(&mut self, pair: Pair<'_>) -> Parsed<Statement> {
        let (rule, span) = (pair.as_rule(), self.span(&pair));
        if rule == Rule::expr {
            return Ok(Statement::Expr(self.expr(pair)?));
        }
        if rule == Rule::import {
            return self.import(pair).map(Statement::Use);
        }
        let mut inner = parts(pair);
        let first = next(&mut inner);
        Ok(match rule {
            Rule::binding => {
                Statement::Let { pattern: self.pattern(first)?, value: self.expr(next(&mut inner))?, doc: Doc(span) }
            }
            Rule::function => {
                let memo = first.as_rule() == Rule::kw_memo;
                let name = self.name(&if memo { next(&mut inner) } else { first });
                let parameters = self.parameters(next(&mut inner))?;
                let body = inner.next().map(|body| self.expr(body)).transpose()?;
                if body.is_none() && !(self.is_builtin)(&name.text) {
                    let mut error = SyntaxError::new(&span, format!("`{}` has no body", name.text));
                    error = error
                        .hint(format!("write `fn {}(...) = value`, or open a block with `{{` on this line", name.text));
                    return Err(error);
                }
                Statement::Functions(vec![Function { name, parameters, body, memo, doc: Doc(span) }])
            }
            Rule::loop_statement => {
                let clauses = self.clauses(first)?;
                let outer = std::mem::replace(&mut self.is_in_loop, true);
                let body = self.statements(next(&mut inner));
                self.is_in_loop = outer;
                Statement::For { clauses, body: body?, span }
            }
            Rule::assertion => Statement::Assert {
                condition: self.expr(first)?,
                message: inner.next().map(|message| self.expr(message)).transpose()?,
                span,
            },
            Rule::test => {
                Statement::Test { name: self.plain_string(first)?, body: self.statements(next(&mut inner))?, span }
            }
            Rule::declaration => self.declaration(first, inner, Doc(span))?,
            _ => {
                let error = SyntaxError::new(&span, "there is no assignment: names are defined with `let`");
                return Err(match self.instead_of_a_loop(first.as_str(), next(&mut inner).as_str().trim(), &span) {
                    Some(form) => error.hint(format!(
                        "a `let` inside a loop lasts for one round only; in place of the loop, write {form}"
                    )),
                    None => error.habit("a later `let` hides an earlier one of the same name"),
                });
            }
        })
    }

    /// The Couplet form of an assignment that adds something up in a loop.
    fn instead_of_a_loop(&self, name: &str, value: &str, whole: &Span) -> Option<String> {
        let sign = whole.text()[name.len()..].trim_start().chars().next().filter(|sign| !matches!(sign, '=' | ':'));
        let updated = updated(name, sign, value);
        let accumulates = scan::tokens(&updated).into_iter().any(|token| &updated[token.bytes] == name);
        if !self.is_in_loop || !accumulates {
            return None;
        }
        Some(match sign {
            Some('+') => format!("`sum({value} for ...)`, or `fold`"),
            _ => format!("`fold(items, start, ({name}, item) -> {updated})`"),
        })
    }

    /// `KIND name(parameters) { field: value }` is a definition whose value is a call of `KIND`.
    fn declaration<'a>(
        &mut self,
        kind: Pair<'a>,
        mut rest: impl Iterator<Item = Pair<'a>>,
        doc: Doc,
    ) -> Parsed<Statement> {
        let mut path = parts(kind).map(|part| self.name(&part)).collect::<Vec<_>>().into_iter();
        let Some(Name { text, span }) = path.next() else { return Err(SyntaxError::new(&doc.0, "expected a name")) };
        let mut callee = Expr { kind: ExprKind::Name(text), span };
        for field in path {
            callee = Expr { span: callee.span.to(&field.span), kind: ExprKind::Field(Box::new(callee), field) };
        }
        let name = self.name(&next(&mut rest));
        let (mut parameters, mut statements, mut arguments) = (None, Vec::new(), Vec::new());
        for member in rest {
            match member.as_rule() {
                Rule::parameters => parameters = Some(self.parameters(member)?),
                Rule::field => {
                    let mut field = parts(member).filter(|part| part.as_rule() != Rule::colon);
                    let name = Some(self.name(&next(&mut field)));
                    arguments.push(Argument { name, value: self.expr(next(&mut field))? });
                }
                _ if arguments.is_empty() => statements.push(self.statement(member)?),
                _ => return Err(SyntaxError::new(&self.span(&member), "`let` and `fn` lines come before the fields")),
            }
        }
        let span = callee.span.to(&name.span);
        statements
            .push(Statement::Expr(Expr { kind: ExprKind::Call(Box::new(callee), arguments), span: span.clone() }));
        let value = Expr { kind: ExprKind::Block(grouped(statements)), span };
        Ok(match parameters {
            Some(parameters) => {
                Statement::Functions(vec![Function { name, parameters, body: Some(value), memo: false, doc }])
            }
            None => Statement::Let { pattern: Pattern::Name(name), value, doc },
        })
    }

    fn parameters(&mut self, pair: Pair<'_>) -> Parsed<Vec<Parameter>> {
        let mut parameters: Vec<Parameter> = Vec::new();
        for parameter in parts(pair) {
            let mut inner = parts(parameter).filter(|part| part.as_rule() != Rule::colon).peekable();
            let is_rest = inner.next_if(|part| part.as_rule() == Rule::rest).is_some();
            let name = self.name(&next(&mut inner));
            if parameters.len() == u64::BITS as usize {
                return Err(SyntaxError::new(&name.span, "a function has at most 64 parameters"));
            }
            if is_rest && parameters.iter().any(|earlier| earlier.is_rest) {
                return Err(SyntaxError::new(&name.span, "only one parameter can take the rest of the arguments"));
            }
            let default = inner.next().map(|default| self.expr(default)).transpose()?;
            parameters.push(Parameter { name, default, is_rest });
        }
        distinct(parameters.iter().map(|parameter| &parameter.name))?;
        Ok(parameters)
    }

    pub(super) fn clauses(&mut self, pair: Pair<'_>) -> Parsed<Vec<Clause>> {
        let mut clauses = Vec::new();
        for clause in parts(pair) {
            if clauses.len() == MAX_NESTING {
                return Err(SyntaxError::new(
                    &self.span(&clause),
                    format!("there are more than {MAX_NESTING} clauses here"),
                ));
            }
            let rule = clause.as_rule();
            let mut inner = parts(clause);
            let first = next(&mut inner);
            clauses.push(match rule {
                Rule::if_clause => Clause::If(self.expr(first)?),
                Rule::while_clause => Clause::While(self.expr(first)?),
                Rule::for_clause => Clause::For(self.pattern(first)?, self.expr(next(&mut inner))?),
                _ => Clause::Let(self.pattern(first)?, self.expr(next(&mut inner))?),
            });
        }
        Ok(clauses)
    }

    pub(super) fn plain_string(&mut self, pair: Pair<'_>) -> Parsed<Name> {
        let Expr { kind, span } = self.expr(pair)?;
        match kind {
            ExprKind::Literal(text) => Ok(Name { text: text.to_bare_string().into(), span }),
            _ => {
                Err(SyntaxError::new(&span, "this string cannot hold expressions")
                    .hint("write `\\{` for a brace itself"))
            }
        }
    }
}

/// The statements with adjacent functions joined. A second definition of a name starts a new group.
pub(super) fn grouped(statements: Vec<Statement>) -> Vec<Statement> {
    let (mut joined, mut names_in_group) = (Vec::new(), hashbrown::HashSet::new());
    for statement in statements {
        let Statement::Functions(functions) = statement else {
            joined.push(statement);
            continue;
        };
        for function in functions {
            let name = function.name.text.clone();
            match joined.last_mut() {
                Some(Statement::Functions(group)) if !names_in_group.contains(&name) => group.push(function),
                _ => {
                    names_in_group = hashbrown::HashSet::new();
                    joined.push(Statement::Functions(vec![function]));
                }
            }
            names_in_group.insert(name);
        }
    }
    joined
}

pub(super) fn distinct<'a>(names: impl IntoIterator<Item = &'a Name>) -> Parsed<()> {
    let mut seen = hashbrown::HashSet::new();
    match names.into_iter().find(|name| &*name.text != "_" && !seen.insert(&name.text)) {
        Some(name) => Err(SyntaxError::new(&name.span, format!("`{}` is given twice", name.text))),
        None => Ok(()),
    }
}
