fn why(molecule) {
    why(molecule, (), #{})
}

fn why(molecule, label) {
    if type_of(label) == "map" { why(molecule, (), label) } else { why(molecule, label, #{}) }
}

/// Why a molecule has a note, or has not: the groups that move its probability, the nearest
/// molecules across the threshold, and a few sentences. Without a label, it explains the likeliest
/// note. The result has the fields `molecule`, `label`, `probability`, `threshold`, `present`,
/// `findings`, `counterfactuals`, `text`, `writer` and `note`. It takes the options of `neighbors`
/// and `summarize`, and:
///
/// - `model` ("scent"): a model, or its name or path
/// - `features` ("groups"): the vocabulary; or "maccs" or "ecfp"
/// - `count` (3): the most counterfactuals
///
/// ```rhai
/// why("ethyl benzoate", "fruity")
/// ```
fn why(molecule, label, options) {
    let molecule = mol(molecule);
    let nose = model(options.remove("model") ?? "scent");
    let features = options.remove("features") ?? "groups";
    let count = options.remove("count") ?? 3;
    let style = options.take_style();
    let prediction = nose.predict(molecule);
    let label = label ?? prediction.notes.get(0) ?? prediction.top;
    let probability = prediction[label];

    let space = molecule.neighbors(options);
    let fit = nose.lime(molecule, label, #{ space: space, features: features });
    let flips = nose.counterfactuals(molecule, label, #{ space: space, count: count });
    let summary = summarize([fit, flips], style);

    let fields = #{
        molecule: molecule,
        label: fit.label,
        probability: probability,
        threshold: fit.threshold,
        present: fit.present,
        findings: fit.findings,
        counterfactuals: flips,
    };
    document(fields + summary_fields(summary), [fit, flips, heading("In words"), summary])
}
