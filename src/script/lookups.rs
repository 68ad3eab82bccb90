//! Reading one cell, as in `t.y[i]`, without making an array of its whole column first.
//!
//! Rhai works out `t.y` before it looks at the index. So the places in the user's code at which a column is indexed at once
//! are noted, and there the table gives a [`Column`], which never gets further than that index.

use std::collections::HashSet;
use std::sync::{PoisonError, RwLock};

use rhai::{
    AST, ASTNode, Engine, EvalAltResult, Expr, INT, ImmutableString, NativeCallContext, Position,
    Stmt,
};
use sillage_core::table::Table;

use super::values::{from_cell, row_place};

/// The source, the place and the name of each column that is only indexed.
#[derive(Debug, Default)]
pub(super) struct Lookups(RwLock<HashSet<(Position, ImmutableString, ImmutableString)>>);

/// A table, and the place of one of its columns.
#[derive(Clone)]
pub(super) struct Column(pub Table, pub usize);

impl Lookups {
    /// Notes those of `ast`, which comes from `source`.
    pub fn note(&self, ast: &AST, source: &str) {
        let mut places = self.0.write().unwrap_or_else(PoisonError::into_inner);
        ast.walk(&mut |path: &[ASTNode]| {
            let is_assigned = |pair: &[ASTNode]| {
                matches!(pair, [ASTNode::Stmt(Stmt::Assignment(parts)), ASTNode::Expr(side)] if std::ptr::eq(&parts.1.lhs, *side))
            };
            if let [.., ASTNode::Expr(Expr::Dot(.., place)), ASTNode::Expr(Expr::Index(parts, ..))] = path && let Expr::Property(names, _) = &parts.lhs
                && !path.windows(2).any(is_assigned)
            {
                places.insert((*place, source.into(), names.2.clone()));
            }
            true
        });
    }

    /// Whether `call` asks for the column `name` only to index it.
    pub fn has(&self, call: &NativeCallContext, name: &ImmutableString) -> bool {
        let places = self.0.read().unwrap_or_else(PoisonError::into_inner);
        call.call_source().is_some_and(|source| {
            places.contains(&(call.call_position(), source.into(), name.clone()))
        })
    }
}

/// Lets a [`Column`] be indexed as an array is.
pub(super) fn register(engine: &mut Engine) {
    engine.register_type_with_name::<Column>("array");
    engine.register_indexer_get(|Column(table, column): &mut Column, index: INT| {
        let length = table.rows().len();
        let cell = row_place(table, index).map(|row| from_cell(&table.rows()[row][*column]));
        cell.ok_or_else(|| {
            Box::new(EvalAltResult::ErrorArrayBounds(
                length,
                index,
                Position::NONE,
            ))
        })
    });
}
