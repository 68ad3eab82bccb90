
fn why_scents() {
    why_scents(#{})
}

/// A text for every scent. Its field `scents` has what `why_scent` gives for each, and its CSV has
/// a row for each. Saved as HTML it is an illustrated atlas, with an index. It takes the options of `why_scent` and `explain_scents`.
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
        `Each scent is explained by its structural families, which were found with the model "${nose.name}". Every share of a family was measured on molecules that did not shape its rule.`,
        contents(),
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
        rows.push(fields + sides + #{ families: scent.families.name });
    }
    let columns = [
        "label", "text", "writer", "note", "raises", "lowers", "examples",
        "molecules", "correlation", "auroc", "recall", "trusted", "families", "unexplained",
    ];
    document(#{ model: nose.name, scents: all }, parts, #{ rows: table(rows).select(columns) })
}

private fn scent_fields(scent, summary) {
    #{
        text: summary.text,
        writer: summary.writer,
        note: summary.note,
        label: scent.label,
        families: scent.families,
        unexplained: scent.unexplained,
        nearest: scent.nearest,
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
