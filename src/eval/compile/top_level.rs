//! Top-level statements, whose definitions outlive them.

use super::Compiler;
use crate::eval::function::{Closure, Environment};
use crate::eval::module::{Role, Step};
use crate::eval::native::Natives;
use crate::eval::node::Node;
use crate::eval::origin::Cell;
use crate::eval::profile::{Part, Profile, Row};
use crate::eval::resolve::ResolvedStatement;
use crate::eval::scope::Definition;
use crate::model::Value;
use crate::syntax::Span;
use crate::syntax::ast::{Clause, Function, Import, Statement};

/// Compiles a statement in which the resolver found no error.
pub fn compile_top_level(
    statement: &Statement,
    resolved: ResolvedStatement,
    natives: &Natives,
    profile: Option<&Profile>,
) -> Step {
    let ResolvedStatement { origin, defines, slots, resolution } = resolved;
    let (ends_after, not_bits, aliased_slots) = Default::default();
    let mut compiler = Compiler {
        resolution: &resolution,
        natives,
        spread: None,
        ends_after,
        not_bits,
        aliased_slots,
        profile,
        row: None,
    };
    let whole = statement.span();
    let row = profile.map_or(Row::IDLE, |profile| profile.row(Part::Statement, &whole));
    let (role, code) = compiler.top_level(statement, &defines);
    Step { role, origin, defines, span: place_of(statement).clone(), whole, row, code, slots }
}

fn place_of(statement: &Statement) -> &Span {
    match statement {
        Statement::Let { value: expr, .. } | Statement::Assert { condition: expr, .. } | Statement::Expr(expr) => {
            &expr.span
        }
        Statement::Functions(functions) => &functions[0].name.span,
        Statement::Use(Import { library: name, .. }) | Statement::Test { name, .. } => &name.span,
        Statement::For { clauses, .. } => match &clauses[0] {
            Clause::For(_, expr) | Clause::If(expr) | Clause::While(expr) | Clause::Let(_, expr) => &expr.span,
        },
    }
}

fn cells_of(defines: &[Definition]) -> impl Iterator<Item = &Cell> {
    defines.iter().filter_map(|(_, binding)| binding.cell())
}

impl Compiler<'_> {
    fn top_level(&mut self, statement: &Statement, defines: &[Definition]) -> (Role, Node) {
        match statement {
            Statement::Let { .. } => (Role::Definition, self.global_let(statement, defines)),
            Statement::Functions(functions) => {
                self.define_functions(functions, defines);
                (Role::Definition, Node::Constant(Value::None))
            }
            Statement::Use(Import { library, is_public, .. }) => {
                let module = self.resolution.libraries[&library.span].clone();
                let role =
                    Role::Import { is_public: *is_public, name: library.span.clone(), file: module.source.clone() };
                (role, Node::code(move |machine, _| module.define(machine).map(Value::from)))
            }
            Statement::Test { name, body, .. } => (Role::Test(name.clone()), self.block(body, false)),
            Statement::Expr(expr) => (Role::Shown, self.expr(expr)),
            Statement::For { .. } | Statement::Assert { .. } => {
                let effect = self.statement(statement, false);
                (Role::Effect, Node::running(move |machine, env| effect(machine, env).map(Value::from)))
            }
        }
    }

    /// Binds the names as a local `let` does, and then moves each value from its slot to its cell.
    fn global_let(&mut self, statement: &Statement, defines: &[Definition]) -> Node {
        let bind = self.statement(statement, false);
        let cells: Vec<_> =
            cells_of(defines).map(|cell| (self.resolution.slots[&cell.definition], cell.clone())).collect();
        Node::running(move |machine, env| {
            bind(machine, env)?;
            for (slot, cell) in &cells {
                cell.value.get_or_init(|| machine.take_local(*slot));
            }
            Ok(Value::None)
        })
    }

    /// Top-level functions capture nothing, so they exist before the run, and calls can go straight to them.
    fn define_functions(&mut self, functions: &[Function], defines: &[Definition]) {
        let env = Environment::new(self.group(functions).functions, Vec::new());
        for (index, cell) in cells_of(defines).enumerate() {
            cell.value.get_or_init(|| Value::object(Closure { env: env.clone(), index }));
        }
    }
}
