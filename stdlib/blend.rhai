

fn blend(source) {
    blend(source, #{})
}

/// All that there is to say of a formula, as `sillage blend` shows it. The result has the fields `formula`, `smell`, `why`,
/// `impact`, `drydown`, `check` and `reformulation`. A formula in water has no dry-down unless `hours` are given. It is
/// checked if a `category` or a `workbook` is given, and reformulated if `without` or a `palette` is. It takes the options of
/// `formula`, `impact`, `drydown`, `check`, `reformulate` and `summarize`, and:
///
/// - `label` (the leading note): what to explain
///
/// ```rhai
/// blend(#{ "lemon oil": 60, linalool: 30, coumarin: 5 }).save("accord.html")
/// ```
fn blend(source, options) {
    expect_options(options, `blend("accord.csv", #{ category: "4", dose: 0.2 })`);
    let style = options.take_style();
    let asked = options.take_options(["label", "medium", "dose", "thresholds"]);
    let times = options.take_options(["hours"]);
    let product = options.take_options(["category", "workbook"]);
    let brief = options.take_options(["without", "palette", "count"]);
    let dose = asked.get("dose");
    if !product.is_empty() { product.dose = dose; }

    let f = formula(source, options);
    let medium = asked.get("medium") ?? f.medium;
    let all = #{
        formula: f,
        smell: smell(f, #{ dilution: dose }),
        why: why(f, asked.get("label"), style),
        impact: f.impact(#{ medium: medium, dose: dose, thresholds: asked.get("thresholds") ?? #{} }),
        drydown: if medium == "air" || !times.is_empty() { f.drydown(times) },
        check: if !product.is_empty() { f.check(product) },
        reformulation: if !brief.is_empty() { reformulate(f, brief + product) },
    };
    let parts = [f, all.smell, all.why, all.impact, all.drydown, all.check, all.reformulation];
    document(all, parts, #{ rows: all.why.ingredients, once: true })
}
