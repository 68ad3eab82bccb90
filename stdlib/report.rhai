
fn report(subject, path) {
    report(subject, path, #{})
}

/// Writes one self-contained HTML page with drawings, plots and text, and the models, seed and version
/// behind them. The subject is a molecule, a scent, or any result, such as `why_scents()`. It takes
/// the options of `why` or of `why_scent`, and for a molecule:
///
/// - `label` (the likeliest note): what to explain
///
/// ```rhai
/// report("vanillin", "vanillin.html", #{ samples: 2000 });
/// report("coconut", "coconut.html")
/// ```
fn report(subject, path, options) {
    expect_options(options, `report(subject, path, #{ length: "short" })`);
    if !path.to_lower().ends_with(".html") {
        throw `a report is an HTML page: end its name in .html`;
    }
    let page = if type_of(subject) == "string" && is_scent(subject, options.get("model")) {
        why_scent(subject, options)
    } else if type_of(subject) in ["string", "Molecule"] {
        profile(subject, options)
    } else {
        for name in options.keys() { throw `a result is already made, so it takes no option "${name}"`; }
        subject
    };
    page.save(path)
}

// What a molecule smells of and why; with the bundled models, also why it is as strong as it is.
private fn profile(molecule, options) {
    let label = options.remove("label");
    let chosen = options.get("model");
    let parts = [smell(molecule, #{ model: chosen, dilution: options.get("dilution") }), why(molecule, label, options)];
    if chosen == () && label != "strength" && !("dilution" in options) {
        parts.push(why(molecule, "strength", options));
    }
    document(#{}, parts)
}

private fn is_scent(name, chosen) {
    // "vanillin" is a molecule, though some sources use it for the note vanilla.
    let nose = model(chosen ?? "scent");
    if name in nose.labels { return true; }
    try { mol(name); return false; } catch {}
    nose.label(name) != ()
}
