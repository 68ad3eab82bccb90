
fn why_scents() {
    why_scents(#{})
}

/// A text for every scent. Its field `scents` has what `why_scent` gives for each, and its CSV has
/// a row for each. It takes the options of `why_scent` and `explain_scents`.
///
/// ```rhai
/// why_scents(#{ labels: ["smoky", "musk"], length: "short" })
/// ```
fn why_scents(options) {
    expect_options(options, `why_scents(#{ length: "short" })`);
    let nose = model(options.remove("model") ?? model_for(options.get("labels")));
    let style = options.take_style();
    let scents = nose.explain_scents(options);
    let parts = [
        heading("What makes each scent"),
        `Each text describes the model "${nose.name}", and says how well that model knows the scent. A percentage is the share of the scent's molecules that have the feature.`,
    ];
    let all = [];
    let rows = [];
    for (summary, index) in summarize(scents, style) {
        let scent = scents[index];
        let fields = scent_fields(scent, summary);
        let sides = #{ raises: [], lowers: [] };
        for finding in scent.findings {
            if finding.telling { sides[if finding.effect > 0 { "raises" } else { "lowers" }].push(finding.name); }
        }
        parts += [heading(scent.label), summary, illustrations(scent)];
        all.push(fields);
        rows.push(fields + sides);
    }
    let columns = [
        "label", "text", "writer", "note", "raises", "lowers", "examples",
        "molecules", "correlation", "auroc", "recall", "trusted",
    ];
    document(#{ model: nose.name, scents: all }, parts, #{ rows: table(rows).select(columns) })
}

private fn scent_fields(scent, summary) {
    #{
        text: summary.text,
        writer: summary.writer,
        note: summary.note,
        label: scent.label,
        findings: scent.findings,
        examples: scent.examples,
        molecules: scent.molecules,
        neighbors: scent.neighbors,
        correlation: scent.correlation,
        auroc: scent.auroc,
        recall: scent.recall,
        trusted: scent.trusted,
    }
}
