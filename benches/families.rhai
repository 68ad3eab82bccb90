// How well do the bundled families tell the scents, when they are used alone as a classifier?
//
//     sillage data fetch leffingwell
//     sillage run benches/families.rhai
//
// A molecule of Leffingwell's test split is given a scent if one of that scent's families holds it.

let test = dataset("leffingwell", #{ structures: "published" }).test;
let records = test.table;
let molecules = records.smiles;
let recorded = records.labels;
let nose = model("scent");

let rows = [];
for label in test.labels {
    let scent = nose.explain_scent(label);
    let counts = #{ held: 0, hits: 0, total: 0 };
    for (molecule, row) in molecules {
        let held = scent.family(molecule) != ();
        let has = label in recorded[row];
        if held { counts.held += 1; }
        if has { counts.total += 1; }
        if held && has { counts.hits += 1; }
    }
    rows.push(counts + #{ label: label, f1: 2.0 * counts.hits / max(counts.held + counts.total, 1) });
}

let rows = table(rows).select(["label", "total", "held", "hits", "f1"]);
document(#{ f1: rows.f1.mean(), rows: rows }, [rows, `The macro F1 is ${rows.f1.mean()}.`])
