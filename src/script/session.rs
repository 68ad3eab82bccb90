//! One run of the interpreter, whose variables and functions last from input to input.

use std::sync::Arc;

use rhai::{AST, Dynamic, Engine, EvalAltResult, LexError, ParseErrorType, Scope};

use super::context::{Console, Context};
use super::diagnostic::{Scene, ScriptError};
use super::{Format, Outcome, engine, export};
use crate::host::{Job, Settings};
use crate::view::terminal::Layout;

/// An interpreter with its state.
pub struct Session {
    engine: Engine,
    context: Arc<Context>,
    scope: Scope<'static>,
    /// The functions that the user has defined.
    functions: AST,
    /// Every input so far. An error may lie in a function from an earlier one.
    transcript: String,
}

impl Session {
    /// A session that reports progress through `job`, and prints to `console`.
    pub fn new(settings: Settings, job: Job, console: Arc<dyn Console>) -> Self {
        let (engine, context) = engine::build(settings, job, console);
        let mut session = Self {
            engine,
            context,
            scope: Scope::new(),
            functions: AST::empty(),
            transcript: String::new(),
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
        // Blank lines before the code make its positions those of the transcript.
        let placed = "\n".repeat(self.transcript.matches('\n').count()) + code;
        self.transcript.extend([code, "\n"]);
        let mut scope = self.scope.clone_visible();
        let outcome = self
            .engine
            .compile(placed)
            .map_err(Box::<EvalAltResult>::from)
            .and_then(|ast| {
                let ast = self.functions.merge(&ast);
                let value = self.engine.eval_ast_with_scope(&mut scope, &ast)?;
                self.show(&value, format, max_rows)?;
                Ok(ast.clone_functions_only())
            });
        match outcome {
            Ok(functions) => {
                (self.functions, self.scope) = (functions, scope);
                Ok(())
            }
            Err(error) => Err(self.explain(*error, origin, code, &scope)),
        }
    }

    /// Calls a function with strings as its arguments, and writes its value.
    pub fn call(
        &self,
        function: &str,
        arguments: &[&str],
        options: rhai::Map,
        format: Format,
    ) -> Result<(), ScriptError> {
        let arguments = arguments
            .iter()
            .map(|&argument| Dynamic::from(argument.to_owned()));
        let arguments: Vec<Dynamic> = arguments.chain([options.into()]).collect();
        let outcome = rhai::FnPtr::new(function)
            .and_then(|function| function.call(&self.engine, &self.functions, arguments))
            .and_then(|value| self.show(&value, format, None));
        outcome.map_err(|error| self.explain(*error, "", "", &self.scope))
    }

    fn show(&self, value: &Dynamic, format: Format, max_rows: Option<usize>) -> Outcome<()> {
        if !value.is_unit() {
            let console = &self.context.console;
            let text = export::text(
                value,
                format,
                &Layout {
                    max_rows,
                    ..console.layout()
                },
            )?;
            match format {
                Format::Table | Format::Markdown => console.write(&text),
                Format::Csv | Format::Json => console.write_data(&text),
            }
        }
        Ok(())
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
        let scene = Scene {
            origin,
            source: &self.transcript,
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
