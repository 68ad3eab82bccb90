//! `sillage about`, `sillage explain`, `sillage scent` and `sillage blend`.

use std::sync::Arc;

use rhai::{Dynamic, Map};
use sillage_core::Context;
use sillage_core::identity::{identify, resolve};
use sillage_core::model::{Model, Panel};
use sillage_core::verbs::{ScentRequest, WhyOptions};
use sillage_report::text::{Llm, Narrated, Style};

use super::Failure;
use super::arguments::{Blend, Explain, Scent};
use super::stdout::Stdout;
use crate::script::{self, Document, Format, Session};

/// The message of a script's error, without Rhai's words around it.
fn plain(error: Box<rhai::EvalAltResult>) -> Failure {
    match &*error {
        rhai::EvalAltResult::ErrorRuntime(message, _) => message.to_string().into(),
        _ => error,
    }
}

/// The same options as a map, for the functions of the standard library.
fn as_map(style: &Style, model: Option<String>) -> Result<Map, Failure> {
    let mut options = script::map_of(style).map_err(plain)?;
    options.insert("model".into(), model.map_or(Dynamic::UNIT, Dynamic::from));
    Ok(options)
}

fn session(context: &Context) -> Session {
    Session::new(context.clone(), Arc::new(Stdout))
}

/// Prints a result, or writes it as a page if a `report` is wanted.
fn deliver(
    result: Dynamic,
    report: Option<String>,
    format: Format,
    context: &Context,
) -> Result<(), Failure> {
    match report {
        Some(path) => drop(session(context).value_of("report", vec![result, path.into()])?),
        None => script::show(&result, format, None, &Stdout).map_err(plain)?,
    }
    Ok(())
}

/// Shows the card of a material.
pub fn about(
    text: &str,
    report: Option<String>,
    format: Format,
    context: &Context,
) -> Result<(), Failure> {
    deliver(
        Dynamic::from(context.about(identify(text)?)?),
        report,
        format,
        context,
    )
}

/// Says why a molecule has a note.
pub fn molecule(request: Explain, format: Format, context: &Context) -> Result<(), Failure> {
    let (style, molecule) = (request.wording.style()?, resolve(&request.molecule)?);
    if let Some(path) = request.report {
        let mut options = as_map(&style, request.model)?;
        options.extend(request.scent.map(|label| ("label".into(), label.into())));
        options.extend(
            request
                .dilution
                .map(|level| ("dilution".into(), level.to_string().into())),
        );
        let arguments = vec![Dynamic::from(molecule), path.into(), options.into()];
        return Ok(session(context).value_of("report", arguments).map(drop)?);
    }
    let given = request
        .model
        .map(|name| Panel::new(vec![context.model(&name)?]))
        .transpose()?;
    let model = match &request.dilution {
        Some(dilution) => Some(context.explained_at(given, request.scent.as_deref(), dilution)?),
        None => given,
    };
    let options = WhyOptions {
        label: request.scent.as_deref(),
        model: model.as_ref().map(|model| model as &dyn Model),
        ..WhyOptions::default()
    };
    let llm = Llm::new(&context.settings);
    let narrated = Narrated::new(
        context.why(&molecule, options)?,
        &style,
        llm.as_ref(),
        &context.job,
    )?;
    deliver(
        Dynamic::from(Document::of_explanation(&narrated).map_err(plain)?),
        None,
        format,
        context,
    )
}

/// Says what makes a scent, what separates two, or what makes each.
pub fn scent(request: Scent, format: Format, context: &Context) -> Result<(), Failure> {
    let style = request.wording.style()?;
    let Some(label) = request.label.as_deref() else {
        let all =
            session(context).value_of("why_scents", vec![as_map(&style, request.model)?.into()])?;
        return deliver(all, request.report, format, context);
    };
    let model = request.model.map(|name| context.model(&name)).transpose()?;
    let wanted = ScentRequest {
        model: model.as_deref().map(|model| model as &dyn Model),
        ..ScentRequest::default()
    };
    let (llm, job) = (Llm::new(&context.settings), &context.job);
    let document = match request.versus.as_deref() {
        Some(other) => Document::of_contrast(&Narrated::new(
            context.contrast_scents([label, other], wanted)?,
            &style,
            llm.as_ref(),
            job,
        )?),
        None => Document::of_scent(&Narrated::new(
            context.why_scent(Some(label), wanted)?,
            &style,
            llm.as_ref(),
            job,
        )?),
    };
    deliver(
        Dynamic::from(document.map_err(plain)?),
        request.report,
        format,
        context,
    )
}

/// Says all that there is to say of a formula.
pub fn blend(request: Blend, format: Format, context: &Context) -> Result<(), Failure> {
    let mut options = script::map_of(&request.questions).map_err(plain)?;
    options.extend(script::map_of(&request.wording.style()?).map_err(plain)?);
    let materials = request
        .material
        .into_iter()
        .map(|(name, file)| (name.into(), file.into()));
    options.insert("materials".into(), materials.collect::<Map>().into());
    let all = session(context).value_of("blend", vec![request.file.into(), options.into()])?;
    deliver(all, request.report, format, context)
}
