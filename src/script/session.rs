//! One run of the interpreter, whose variables and functions last from input to input.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use rhai::{AST, Dynamic, Engine, EvalAltResult, LexError, ParseErrorType, Scope};
use sillage_core::Context;
use sillage_core::table::Table;
use sillage_report::Block;

use super::complete::Vocabulary;
use super::diagnostic::{ErrorContext, ScriptError};
use super::modules::Modules;
use super::runtime::{Console, Runtime};
use super::transcript::{self, Input};
use super::types::kind;
use super::{Format, Outcome, engine, export, fail, traps};

/// An interpreter with its state.
pub struct Session {
    engine: Engine,
    context: Arc<Runtime>,
    scope: Scope<'static>,
    /// The functions that the user has defined.
    functions: AST,
    /// Every input so far. An error may lie in a function from an earlier one.
    transcript: String,
    /// Those that succeeded.
    inputs: Vec<Input>,
    /// Their `import` statements.
    imports: String,
}

/// A `#!` line becomes a comment, so that the lines keep their numbers.
fn without_shebang(code: &str) -> String {
    code.strip_prefix("#!")
        .map_or_else(|| code.to_owned(), |rest| format!("// {rest}"))
}

impl Session {
    /// A session that prints to `console`.
    pub fn new(context: Context, console: Arc<dyn Console>) -> Self {
        let (engine, context) = engine::build(context, console);
        let mut session = Self {
            engine,
            context,
            scope: Scope::new(),
            functions: AST::empty(),
            transcript: String::new(),
            inputs: Vec::new(),
            imports: String::new(),
        };
        session.set_arguments(&[]);
        session
    }

    /// Sets `ARGS`.
    pub fn set_arguments(&mut self, arguments: &[String]) {
        let arguments: rhai::Array = arguments.iter().map(Into::into).collect();
        self.scope.push_constant("ARGS", arguments);
    }

    /// Runs `code`, and writes its value if it has one. `origin` names the code in errors.
    ///
    /// A failure leaves the variables and functions as they were.
    pub fn run(
        &mut self,
        origin: &str,
        code: &str,
        format: Format,
        max_rows: Option<usize>,
    ) -> Result<(), ScriptError> {
        self.evaluate(origin, code, format, max_rows).map(drop)
    }

    /// The same at a prompt: the value becomes `ans`, and the input is kept for [`script`](Self::script).
    pub fn enter(
        &mut self,
        origin: &str,
        code: &str,
        format: Format,
        max_rows: Option<usize>,
    ) -> Result<(), ScriptError> {
        let value = self.evaluate(origin, code, format, max_rows)?;
        self.inputs.push(Input {
            code: transcript::anchored(&without_shebang(code), Path::new(origin)),
            shown: !value.is_unit(),
        });
        if !value.is_unit() {
            self.scope.push_dynamic("ans", value);
        }
        Ok(())
    }

    /// The inputs that succeeded at the prompt, as a script.
    pub fn script(&self) -> String {
        transcript::script(&self.inputs, &self.engine)
    }

    /// What can be typed now.
    pub fn vocabulary(&self) -> Vocabulary {
        let named = self
            .functions
            .iter_functions()
            .filter(|function| !function.name.contains('$'));
        let signature = |function: rhai::ScriptFnMetadata| {
            (
                function.name.to_owned(),
                format!("{}({})", function.name, function.params.join(", ")),
            )
        };
        Vocabulary {
            context: self.context.clone(),
            scope: self.scope.clone_visible(),
            functions: named.map(signature).collect(),
        }
    }

    /// A row for each of the user's variables and functions.
    pub fn variables(&self) -> Table {
        let Vocabulary {
            scope, functions, ..
        } = self.vocabulary();
        let variables = scope.iter().filter(|(name, ..)| *name != "ARGS");
        let variables = variables.map(|(name, _, value)| {
            [
                name.to_owned(),
                kind(&value).to_owned(),
                export::glimpse(&value),
            ]
        });
        let functions = functions
            .into_iter()
            .map(|(name, signature)| [name, "function".to_owned(), signature]);
        Table::new(
            ["name", "type", "value"],
            variables
                .chain(functions)
                .sorted()
                .map(|row| row.map(Into::into)),
        )
    }

    /// The names of all the functions and types.
    pub fn overview(&self) -> Vec<Block> {
        self.context.manual.overview()
    }

    /// Writes blocks to the session's console.
    pub fn display(&self, blocks: &[Block]) {
        let console = &self.context.console;
        console.write(&(console.layout().render(blocks) + "\n"));
    }

    fn evaluate(
        &mut self,
        origin: &str,
        code: &str,
        format: Format,
        max_rows: Option<usize>,
    ) -> Result<Dynamic, ScriptError> {
        let code = &without_shebang(code);
        if code.contains("import") {
            // A new resolver reads the files afresh, as one who has just edited them expects.
            self.engine.set_module_resolver(Modules::new());
        }
        // Blank lines before the code make its positions those of the transcript. There are imports
        // only after an earlier input, so they have the first line to themselves.
        let placed = [
            &self.imports,
            &"\n".repeat(self.transcript.matches('\n').count()),
            code,
        ]
        .map(String::as_str)
        .concat();
        self.transcript.extend([code, "\n"]);
        let mut scope = self.scope.clone_visible();
        // A variable that a closure has captured is shared with its copy.
        let captured = self
            .scope
            .iter_raw()
            .filter(|(.., value)| value.is_shared());
        let captured = captured
            .map(|(.., value)| (value.clone(), value.flatten_clone()))
            .collect_vec();
        let outcome = self
            .engine
            .compile(&placed)
            .map_err(Box::<EvalAltResult>::from)
            .and_then(|ast| {
                traps::inspect(&ast, &placed, &self.context.assignments)?;
                self.context.lookups.note(&ast, origin);
                let mut ast = self.functions.merge(&ast);
                // Modules are sought beside the source.
                ast.set_source(origin);
                let run = AssertUnwindSafe(|| {
                    let value = self.engine.eval_ast_with_scope(&mut scope, &ast)?;
                    self.show(&value, format, max_rows).map(|()| value)
                });
                // The variables are a copy, so a panic, here or in a worker, costs only this input.
                let value = self
                    .context
                    .allowance
                    .watch(|| catch_unwind(run))
                    .unwrap_or_else(|_| {
                        fail("Sillage has a bug, of which the lines above tell; please report them")
                    })?;
                Ok((ast.clone_functions_only(), value))
            });
        match outcome {
            Ok((functions, value)) => {
                (self.functions, self.scope) = (functions, scope);
                self.imports
                    .push_str(&transcript::imports(code, Path::new(origin)));
                Ok(value)
            }
            Err(error) => {
                for (mut variable, before) in captured {
                    if let Some(mut value) = variable.write_lock::<Dynamic>() {
                        *value = before;
                    }
                }
                Err(self.explain(*error, origin, code, &scope))
            }
        }
    }

    /// The value of a call.
    pub fn value_of(
        &self,
        function: &str,
        arguments: Vec<Dynamic>,
    ) -> Result<Dynamic, ScriptError> {
        let outcome = rhai::FnPtr::new(function)
            .and_then(|function| function.call(&self.engine, &self.functions, arguments));
        outcome.map_err(|error| self.explain(*error, "", "", &self.scope))
    }

    fn show(&self, value: &Dynamic, format: Format, max_rows: Option<usize>) -> Outcome<()> {
        export::show(value, format, max_rows, &*self.context.console)
    }

    fn explain(
        &self,
        error: EvalAltResult,
        origin: &str,
        code: &str,
        scope: &Scope,
    ) -> ScriptError {
        if self.context.job.check().is_err() {
            return ScriptError::Interrupted;
        }
        let own = self
            .functions
            .iter_functions()
            .map(|function| function.name.to_owned());
        let latest = self.engine.compile(code).unwrap_or_default();
        let scene = ErrorContext {
            origin,
            source: &self.transcript,
            earlier_lines: self
                .transcript
                .matches('\n')
                .count()
                .saturating_sub(code.matches('\n').count() + 1),
            scope,
            manual: &self.context.manual,
            functions: own
                .chain(
                    latest
                        .iter_functions()
                        .map(|function| function.name.to_owned()),
                )
                .collect(),
            engine: &self.engine,
        };
        scene.explain(error)
    }

    /// Whether `code` is free of syntax errors.
    pub fn parses(code: &str) -> bool {
        let mut engine = Engine::new_raw();
        engine
            .set_max_expr_depths(engine::MAX_NESTING, engine::MAX_NESTING)
            .compile(code)
            .is_ok()
    }

    /// Whether `code` stops in the middle of something, so that another line should follow.
    pub fn is_unfinished(code: &str) -> bool {
        let engine = Engine::new_raw();
        let Err(error) = engine.compile(code) else {
            return false;
        };
        match error.err_type() {
            ParseErrorType::UnexpectedEOF => true,
            ParseErrorType::BadInput(LexError::UnterminatedString) => {
                code.matches('`').count() % 2 == 1
            }
            // What is missing is missing at the end if closing a bracket there changes the complaint.
            _ => {
                let complaint = |end: &str| engine.compile(format!("{code}\n{end}")).err();
                [")", "]", "}", "{}"]
                    .into_iter()
                    .any(|end| complaint(end) != complaint(""))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;
    use sillage_report::Layout;

    struct Silent;

    impl Console for Silent {
        fn layout(&self) -> Layout {
            Layout::default()
        }

        fn write(&self, _: &str) {}
    }

    #[test]
    fn a_panic_in_a_worker_costs_only_its_input() {
        let mut session = Session::new(
            Context::new(Default::default(), Default::default()).unwrap(),
            Arc::new(Silent),
        );
        session.engine.register_fn("bug", || {
            (0..8)
                .into_par_iter()
                .for_each(|piece| assert_ne!(piece, 5))
        });
        let mut run = |code| session.run("test", code, Format::Json, None);
        run("let kept = 1;").unwrap();
        let error = run("kept = 2; bug()").unwrap_err();
        assert!(error.to_string().contains("has a bug"), "{error}");
        run("if kept != 1 { throw kept }").unwrap();
    }
}
