// The analyses of Fichtelmann and Westermayr (RSC Advances 2026, 16, 25696) on our table of odor
// strength, as one HTML report. docs/methods/papers.md sets the results beside theirs.
//
//     sillage data fetch strength keller
//     sillage run scripts/strength_paper.rhai [quick|full [strength_paper.html]]
//
// `quick` takes small learners as they are. `full` is the paper's protocol: each learner is tuned with
// each encoder, in 100 trials of 10 x 10 folds. That takes weeks on two cores, so its studies are kept in a
// folder beside the report, and it goes on from them when it is run again.

let protocols = #{
    quick: #{ trials: 0, repeats: 0, runs: 3, background: 5000, explained: 60 },
    full: #{ trials: 100, repeats: 10, runs: 10, background: 50000, explained: 400 },
};
let protocol = protocols.get(ARGS.get(0) ?? "quick") ?? throw `the protocol is "quick" or "full", not "${ARGS[0]}"`;
let path = ARGS.get(1) ?? "strength_paper.html";
if !path.ends_with(".html") { throw "the report is an HTML page: end its name in .html"; }

fn deviation(values) {
    let mean = values.sum() / values.len;
    sqrt(values.map(|value| (value - mean) ** 2).sum() / values.len)
}

let encoders = ["descriptors", "morgan", "maccs", "rdkit", "torsions", "atom_pairs"];
let small = #{
    logistic: #{ l2: 300 },
    forest: #{ trees: 50 },
    boosting: #{ trees: 80, learning_rate: 0.1 },
    mlp: #{ dense: [64], epochs: 20 },
    coral: #{ dense: [64], epochs: 20 },
    dmpnn: #{ dense: [64], epochs: 20 },
};

let data = dataset("strength", #{ structures: "published" });
let split = data.split();
let parts = [heading("Odor strength: the paper's analyses on a public table")];

// The data
let grades = ["odorless", "low", "medium", "high"];
let counts = data.table.group_by("source", |rows| {
    let counts = #{};
    for (name, grade) in grades { counts[name] = rows.filter(|row| row.strength == grade).len; }
    counts
}).select(["source", "count"] + grades);
let sources = agreement(public_grades(#{ structures: "published" }));
parts += [heading("Classes by source"), counts, heading("Agreement between sources"), sources];

// Odor space. The paper's background comes from GDB-17; ours is mutants that the model finds odorous.
let behind = model("strength").predict(generated(protocol.background)).filter(|row| row.strength >= 0.5);
let principal = pca(data);
let layout = umap(data);
parts += [heading("Odor space"), plot(principal, #{ by: "strength", behind: behind }), plot(principal, #{ by: "source" })];
for axis in ["pc1", "pc2"] {
    let largest = principal.loadings.add_column("size", |row| row[axis].abs()).sort_by("size", #{ descending: true });
    parts.push(largest.head(10).select(["name", "meaning", "theme", axis]));
}
parts += [plot(layout, #{ by: "strength" }), plot(umap(data, #{ encoder: "morgan" }), #{ by: "strength" })];
let spreads = principal.points.group_by("strength", |rows| #{ pc1: deviation(rows.pc1), pc2: deviation(rows.pc2) });
parts += ["The standard deviation of each class along the components:", spreads];

// Clustering
let components = pca(data, #{ dimensions: 10 });
let clusterings = table(["kmeans", "mixture", "dbscan", "spectral", "agglomerative"].map(|method| {
    let clusters = cluster(components, #{ method: method, count: 4 });
    clusters.recovers("strength") + #{ method: method, clusters: clusters.count, silhouette: clusters.silhouette }
})).select(["method", "clusters", "silhouette", "ari", "nmi", "ami"]);
parts += [heading("Whether clusters find the classes"), clusterings];

// Encoders by learners, and direct against two-step
let pairs = [["dmpnn", "graph"]];
for learner in ["logistic", "forest", "boosting", "mlp", "coral"] { pairs += encoders.map(|encoder| [learner, encoder]); }
let cells = [];
for pair in pairs {
    let recipes = ["direct", "two_step"].map(|approach| {
        let recipe = #{ learner: pair[0], encoder: pair[1], approach: approach };
        if protocol.trials == 0 { return recipe + small[pair[0]]; }
        let search = #{ trials: protocol.trials, folds: 10, repeats: protocol.repeats, tolerance: 0.02 };
        tune(split.train, recipe + search + #{ study: `${path}.studies/${pair[0]}-${pair[1]}-${approach}.json` }).best
    });
    let scores = recipes.map(|recipe| cross_validate(split.train, recipe + #{ folds: 2, repeats: 5 }));
    let paired = compare(scores[0], scores[1])[0];
    cells.push(#{
        learner: pair[0], encoder: pair[1], recipe: recipes[0], scores: scores[0],
        test: train(split.train, recipes[0] + #{ folds: 2 }).evaluate(split.test).macro_mse,
        direct: paired.first, two_step: paired.second, t: paired.t, p: paired.p,
    });
}
let approaches = table(cells.map(|it| #{ learner: it.learner, encoder: it.encoder, test: it.test, direct: it.direct, two_step: it.two_step, t: it.t, p: it.p }));
let grid = approaches.group_by("learner", |rows| {
    let scores = #{};
    for row in rows { scores[row.encoder] = row.test; }
    scores
}).select(["learner"] + encoders + ["graph"]);
approaches = approaches.select(["learner", "encoder", "direct", "two_step", "t", "p"]);
let wins = [-1, 1].map(|sign| approaches.filter(|row| row.p != () && row.p < 0.05 && sign * row.t > 0 && sign * (row.direct - row.two_step) > 0).len);
cells.sort(|a, b| (a.direct - b.direct).sign());
let best = cells[0];
let leaders = table(cells.extract(1..4).map(|other| {
    let paired = compare(best.scores, other.scores)[0];
    #{ best: `${best.learner} on ${best.encoder}`, other: `${other.learner} on ${other.encoder}`, difference: paired.difference, p: paired.p }
})).select(["best", "other", "difference", "p"]);
parts += [
    heading("Macro MSE on the test split, by learner and encoder"), grid,
    heading("Direct against two-step"),
    `Macro MSE on 5 x 2 folds of the training split. At the 5% level, direct is better in ${wins[0]} of ${pairs.len} and two-step in ${wins[1]}.`,
    approaches,
    heading("The four best direct models"), leaders,
];

// The ensemble. Without tuning, its learners have their usual sizes.
let members = ["forest", "boosting", "mlp"].map(|learner| {
    if protocol.trials == 0 { return learner; }
    let tuned = cells.find(|it| it.learner == learner && it.encoder == "descriptors").recipe;
    tuned.remove("seed");
    tuned
});
let runs = [];
for seed in 0..protocol.runs {
    runs.push(train(split.train, #{ learner: members, encoder: "descriptors", folds: 2, seed: seed }));
}
let ensemble = runs[0];
let tests = runs.map(|run| run.evaluate(split.test));
let shares = [];
for (truth, place) in grades {
    let row = #{ truth: truth };
    let all = grades.map(|called| tests.map(|test| test.confusion[place][called]).sum());
    for (called, column) in grades { row[called] = all[column] / all.sum(); }
    shares.push(row);
}
let confusion = table(shares).select(["truth"] + grades);
parts += [heading("The ensemble on the test split"), tests[0].intervals(), plot(tests[0]), `The shares of each true class, over ${protocol.runs} seeds:`, confusion];

// Keller's intensities
let keller = ensemble.evaluate(dataset("keller", #{ structures: "published" }).unlike(split.train));
let rated = keller.predictions().add_column("predicted", |row| `${row.score.round().to_int()} ${grades[row.score.round().to_int()]}`);
parts += [heading("Rated intensities of novel molecules, at 1/1,000"), keller.intervals(), rated.violins("intensity", #{ by: "predicted" })];

// Grouped SHAP
let importance = ensemble.importance(split.test, #{ molecules: protocol.explained });
parts += [heading("Grouped Shapley values"), plot(importance), importance.themes];

let fields = #{
    counts: counts, agreement: sources, explained: principal.explained, trustworthiness: layout.trustworthiness, spreads: spreads,
    clusterings: clusterings, grid: grid, approaches: approaches, direct_wins: wins[0], two_step_wins: wins[1], leaders: leaders,
    ensemble: tests[0].averages, confusion: confusion, keller: keller.averages, themes: importance.themes,
};
report(document(fields, parts), path);
document(fields, [clusterings, grid, leaders, confusion, `The report is in ${path}.`])
