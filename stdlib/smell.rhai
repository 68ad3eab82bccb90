fn smell(molecule) {
    smell(molecule, #{})
}

/// What a molecule smells of, how strongly, and how far to trust that. It is a Prediction: see help("Prediction").
///
/// - `model` (["scent", "strength"]): a model, or its name or path
///
/// ```rhai
/// smell("vanillin")
/// ```
fn smell(molecule, options) {
    let nose = model(options.remove("model") ?? ["scent", "strength"]);
    for name in options.keys() {
        throw `there is no option "${name}"; did you mean "model"?`;
    }
    nose.predict(molecule)
}
