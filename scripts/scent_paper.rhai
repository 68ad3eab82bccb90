// The analyses of "Why does that molecule smell?" (Seshadri, Gandhi, Wellawatte and White), with the
// paper's own net and methods, as one HTML report. docs/methods/papers.md sets the results beside theirs.
//
//     sillage data fetch leffingwell
//     sillage run scripts/scent_paper.rhai [scent_paper.html]

let path = ARGS.get(0) ?? "scent_paper.html";
if !path.ends_with(".html") { throw "the report is an HTML page: end its name in .html"; }

// The paper has 112 outputs: a molecule with none of them is odorless.
let rows = dataset("leffingwell", #{ structures: "published" }).table.add_column("labels", |row| row.labels.filter(|label| label != "odorless"));
let data = dataset(rows);

// Thresholds come from two held-out folds. The paper's come from the molecules that it trains on.
let recipe = #{ learner: "paper_gnn", folds: 2 };
let net = train(data.train, recipe);
let baseline = train(data.train, #{ learner: "logistic", encoder: "descriptors" });

// The paper's control gives each molecule the labels of the next. Neighbors in the file are alike, so a
// second control takes labels from all over it.
let training = data.train.table.rows;
let controls = [|place| place + 1, |place| place * 7919].map(|source| {
    let mislabelled = [];
    for (row, place) in training {
        mislabelled.push(#{ smiles: row.smiles, labels: training[source.call(place) % training.len].labels });
    }
    train(mislabelled, recipe)
});

// Table 1
let tests = ([baseline, net] + controls).map(|nose| nose.evaluate(data.test));
let names = ["logistic regression on descriptors", "the paper's net", "the same on shifted labels", "the same on scattered labels"];
let first = table(tests.map(|test, place| #{ model: names[place], auroc: test.auroc, low: test.auroc_interval[0], high: test.auroc_interval[1], f1: test.f1 }))
    .select(["model", "auroc", "low", "high", "f1"]);
let gain = compare(tests[1], tests[0]);

// Table 2: a test AUROC over 0.8, and over 70% of the scent's molecules found, those of training included.
let found = table(net.evaluate(data).by_label.map(|row| #{ label: row.label, molecules: row.positives, found: row.recall }));
let second = found.join(tests[1].by_label, "label")
    .filter(|row| row.auroc != () && row.auroc > 0.8 && row.found > 0.7)
    .sort_by("molecules", #{ descending: true })
    .select(["label", "molecules", "found", "auroc", "f1", "precision", "recall"]);

let parts = [
    heading("Why does that molecule smell? The paper's analyses"),
    heading("Table 1: macro averages on the test split"), first,
    "The net, first, against the baseline:", gain, tests[1].averages,
    heading("Table 2: the scents that pass the paper's rule"), second,
];

// Figure 3, from STONED as published. The paper asks that no other label flip, which ours prefer.
let flips = [["ethyl benzoate", "fruity"], ["CCCCC/C=C/C=C/C=O", "fatty"]].map(|pair| {
    net.counterfactuals(pair[0], pair[1], #{ method: "stoned", plausible: false, samples: 20000 })
});
parts += flips;

// Figure 4 and table 3
let findings = #{};
for features in ["maccs", "ecfp"] {
    for scent in net.explain_scents(#{ data: data, labels: ["fruity", "fatty"], method: "paper", features: features }) {
        findings[`${scent.label}_${features}`] = scent.findings.add_column("size", |row| row.t.abs()).sort_by("size", #{ descending: true }).head(5).select(["name", "effect", "t"]);
        parts += [heading(`${scent.label}, by ${features}`), findings[`${scent.label}_${features}`], illustrations(scent), summarize(scent, #{ template: true })];
    }
}

let result = document(#{ table_1: first, gain: gain, table_2: second, fruity: flips[0], fatty: flips[1], findings: findings }, parts);
report(result, path);
result
