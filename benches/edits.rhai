// How far an edit can be trusted, and how often edits are enough for a counterfactual.
//
//     sillage data fetch leffingwell
//     sillage run benches/edits.rhai [folds]
//
// With `folds`, the pairs come from the training split and are scored out of fold, by five graph nets.

let data = dataset("leffingwell");
let nose = model("scent");
let rows = if ARGS.get(0) == "folds" { cross_validate(data.train, #{ members: 5 }).predictions() } else { nose.evaluate(data.test).predictions() };

// Each case is a pair of real molecules, one edit apart, and a label that only one of them has.
let known = #{};
for row in rows { known[row.smiles] = row; }
let pairs = #{};
let cases = [];
for row in rows {
    for smiles in row.neighbors(#{ method: "edits" }).smiles {
        if smiles !in known || `${smiles} ${row.smiles}` in pairs { continue; }
        let other = known[smiles];
        pairs[`${row.smiles} ${smiles}`] = true;
        for label in row.labels + other.labels {
            if label in row.labels && label in other.labels { continue; }
            let gap = if label in row.labels { row[label] - other[label] } else { other[label] - row[label] };
            let size = gap.abs();
            cases.push(#{ right: gap > 0, change: if size < 0.05 { "0 to 0.05" } else if size < 0.2 { "0.05 to 0.2" } else { "0.2 or more" } });
        }
    }
}
let share = |cases| cases.filter(|it| it.right).len.to_float() / cases.len;
let directions = table(cases).group_by("change", |group| #{ right: share.call(group) });

// Every seventh test molecule, with its likeliest scent.
let reached = 0;
let molecules = data.test.molecules;
for place in 0..100 {
    let molecule = molecules[7 * place];
    let likeliest = table(nose.predict(molecule)).filter(|row| row.label != "odorless")[0].label;
    if !nose.counterfactuals(molecule, likeliest, #{ method: "edits", count: 1 }).is_empty { reached += 1; }
}

let fields = #{ pairs: pairs.len(), cases: cases.len, right: share.call(cases), by_change: directions, reached: reached };
document(fields, [
    `${fields.pairs} pairs differ in ${fields.cases} labels. The direction is right for ${fields.right.round(3)} of those.`,
    directions,
    `${reached} of 100 molecules have a counterfactual that is one or two edits away.`,
])
