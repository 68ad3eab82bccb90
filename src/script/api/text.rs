//! Results in words.

use itertools::Itertools;
use rhai::plugin::*;
use rhai::{Array, Map};
use sillage_core::explain::{Attribution, Contrast, Lime, Scent};
use sillage_report::text::{self, Evidence, Prompt, Style, Subject};

use crate::script::options::Options;
use crate::script::runtime::Runtime;
use crate::script::types::kind;
use crate::script::values::{AnyTable, Document, Listing, ToScript};
use crate::script::{OrThrow, Outcome, fail};

fn single(value: &Dynamic) -> Outcome<Subject> {
    let subject = value
        .read_lock::<Document>()
        .and_then(|document| document.subject.clone());
    let evidence = if let Some(subject) = subject {
        return Ok(subject);
    } else if let Some(scent) = value.read_lock::<Scent>() {
        return Ok(Subject::Scent(scent.clone().into()));
    } else if let Some(contrast) = value.read_lock::<Contrast>() {
        return Ok(Subject::Contrast(contrast.clone().into()));
    } else if let Some(lime) = value.read_lock::<Lime>() {
        Evidence {
            lime: Some(lime.clone()),
            ..Evidence::about(&lime.question)
        }
    } else if let Some(parts) = value.read_lock::<Attribution>() {
        Evidence {
            attribution: Some(parts.clone()),
            ..Evidence::about(&parts.question)
        }
    } else if let Some(Listing::Counterfactuals(found)) = AnyTable::listing(value).as_deref() {
        Evidence {
            counterfactuals: Some(found.clone()),
            ..Evidence::about(&found.question)
        }
    } else {
        return fail(format!(
            "there is nothing to summarize in this {}: give an explained scent, a LIME fit, Shapley values or counterfactuals",
            kind(value)
        ));
    };
    Ok(Subject::Molecule(evidence.into()))
}

fn subject(value: &Dynamic) -> Outcome<Subject> {
    let items = value.read_lock::<Array>();
    let Some((first, rest)) = items.as_deref().and_then(|items| items.split_first()) else {
        return single(value);
    };
    rest.iter().try_fold(single(first)?, |joined, item| {
        let refusal = "one summary covers a LIME fit, Shapley values and counterfactuals of one model, molecule and label";
        joined.join(single(item)?).map_or_else(|| fail(refusal), Ok)
    })
}

#[export_module]
pub mod functions {
    /// Puts into words an explained scent, a comparison of two, a LIME fit, Shapley values,
    /// counterfactuals, an array of those three for one molecule, or what `why` or `why_scent` gave. An
    /// array of scents gives an array of summaries. If an
    /// LLM is set up it writes the words around the facts, and its text is shown only if it passes a fact check.
    ///
    /// - `length` ("medium"): or "short" or "long"
    /// - `audience` ("chemist"): or "perfumer" or "general"
    /// - `prompt` (ours): your own instructions for the LLM
    /// - `template` (false): do without the LLM
    ///
    /// ```rhai
    /// summarize(model("scent").lime("guaiacol", "smoky"), #{ length: "short" }).text
    /// ```
    #[rhai_fn(return_raw)]
    pub fn summarize(call: NativeCallContext, result: Dynamic, options: Map) -> Outcome<Dynamic> {
        let context = Runtime::of(&call);
        let style: Style = Options::only(options, &context)?;
        let write = |subjects: &[Subject]| {
            text::summarize(subjects, &style, context.llm.as_ref(), &context.job).or_throw()
        };
        match result
            .read_lock::<Array>()
            .filter(|items| items.iter().all(Dynamic::is::<Scent>))
        {
            Some(scents) => {
                write(&scents.iter().map(subject).collect::<Outcome<Vec<_>>>()?).to_script()
            }
            None => write(&[subject(&result)?])?.pop().to_script(),
        }
    }

    /// What `summarize` would send to an LLM, given the same arguments. It sends nothing.
    ///
    /// ```rhai
    /// prompt(model("scent").explain_scent("musk"), #{ audience: "perfumer" })
    /// ```
    #[rhai_fn(return_raw)]
    pub fn prompt(call: NativeCallContext, result: Dynamic, options: Map) -> Outcome<Prompt> {
        let style: Style = Options::only(options, &Runtime::of(&call))?;
        let prompt = Prompt::new(&subject(&result)?.passages(&style), &style);
        if prompt.requests.is_empty() {
            return fail("only the template writes of this result, so it has no prompt");
        }
        Ok(prompt)
    }

    /// An array of what is wrong with a reply to a result's `prompt`; empty if it is faithful. The reply has a
    /// line for each of the prompt's `requests`. It takes the options of `summarize`.
    ///
    /// ```rhai
    /// let fit = model("scent").lime("hexanal", "musk");
    /// let drafts = prompt(fit).requests.map(|request| request.split("\n")[0].sub_string(9));
    /// drafts[0] += " It smells of roses.";
    /// fact_check(fit, drafts.reduce(|all, line| `${all ?? ""}${line}${"\n"}`))
    /// ```
    #[rhai_fn(return_raw)]
    pub fn fact_check(
        call: NativeCallContext,
        result: Dynamic,
        reply: &str,
        options: Map,
    ) -> Outcome<Dynamic> {
        let style: Style = Options::only(options, &Runtime::of(&call))?;
        text::fact_check(&subject(&result)?.passages(&style), reply)
            .iter()
            .map(ToString::to_string)
            .collect_vec()
            .to_script()
    }
}
