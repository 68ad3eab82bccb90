//! Setting Rhai up.

use std::sync::Arc;

use rhai::{Dynamic, Engine, Module, OptimizationLevel, Scope};
use sillage_base::memory::Allowance;
use sillage_core::Context;
use sillage_report::escape::printable;
use sillage_report::text::Llm;

use super::help::Manual;
use super::runtime::{Console, Runtime};
use super::{api, fields, memory, numbers, optional, order};

/// The deepest recursion. Rhai's own limits differ between debug and release builds.
const MAX_CALL_DEPTH: usize = 500;
/// The deepest nesting of expressions.
pub(super) const MAX_NESTING: usize = 200;

/// The functions that only compose others, written in Rhai.
const STDLIB: &str = concat!(
    include_str!("../../stdlib/options.rhai"),
    include_str!("../../stdlib/why_scents.rhai"),
    include_str!("../../stdlib/blend.rhai"),
    include_str!("../../stdlib/report.rhai")
);

pub(super) fn build(mut context: Context, console: Arc<dyn Console>) -> (Engine, Arc<Runtime>) {
    let mut engine = Engine::new();
    engine
        .set_max_call_levels(MAX_CALL_DEPTH)
        .set_max_expr_depths(MAX_NESTING, MAX_NESTING)
        .set_fail_on_invalid_map_property(true)
        // The optimizer would work out `1/2` with Rhai's own operators.
        .set_optimization_level(OptimizationLevel::None);
    numbers::mend(&mut engine);
    order::mend(&mut engine);
    let allowance = Arc::new(Allowance::new(context.settings.memory));
    memory::guard(&mut engine, allowance.clone());
    fields::register(&mut engine);
    super::lookups::register(&mut engine);
    api::register_extras(&mut engine);

    let mut manual = Manual::default();
    let mut add = |engine: &mut Engine, topic: &'static str, module: Module| {
        let module = Arc::new(module);
        let functions = optional::functions_of(&module);
        optional::register_short_forms(engine, &functions);
        manual.add(topic, &functions);
        engine.register_global_module(module);
    };
    let ast = engine
        .compile(STDLIB)
        .expect("the standard library should parse");
    let verbs = Module::eval_ast_as_new(Scope::new(), &ast, &engine)
        .expect("the standard library should only define functions");
    let mut topics = api::topics();
    topics.insert(1, (topics[0].0, verbs));
    for (topic, module) in topics {
        add(&mut engine, topic, module);
    }

    let job = context.job.clone();
    context.job = job.within(allowance.clone());
    let context = Arc::new(Runtime {
        llm: Llm::new(&context.settings),
        context,
        assignments: Default::default(),
        lookups: Default::default(),
        allowance: allowance.clone(),
        console: console.clone(),
        manual,
    });
    engine.set_default_tag(Dynamic::from(context.clone()));
    engine.on_print(move |text| console.write(&format!("{}\n", printable(text))));
    let warnings = job.clone();
    engine
        .on_debug(move |text, _, position| warnings.warn(&format!("debug at {position}: {text}")));
    engine.on_progress(move |_| {
        let spent = allowance
            .is_spent()
            .then(|| allowance.refusal("it").to_string().into());
        spent.or(job.check().err().map(|_| Dynamic::UNIT))
    });
    (engine, context)
}
