// Scores the recipes of the bundled models of numbers on molecules that no part of the model has seen, in any data
// set. The figures on their cards in docs/methods come from here. It takes about eight minutes on two cores.
//
//     sillage data fetch
//     sillage run scripts/score_numbers.rhai [STRENGTH_TABLE_WITH_FOLDS]

// The rows of the file of thresholds in water that its authors held out, counted from 0. They are those of
// scikit-learn's train_test_split with a test size of 0.2 and the random state 100.
const AUTHORS_TEST = [
    19, 22, 24, 25, 28, 40, 41, 43, 44, 48, 51, 61, 72, 73, 81, 97, 98, 101, 106, 107, 110, 114, 116, 117, 118, 124, 125, 133, 134,
    143, 146, 149, 155, 156, 157, 159, 163, 164, 171, 173, 175, 178, 191, 197, 198, 200, 201, 205, 207, 213, 219, 221, 222, 225,
    227, 229, 239, 244, 247, 249, 259, 264, 265, 266, 269, 272, 277, 279, 288, 301, 306, 308, 310, 321, 325, 329, 345, 353, 360,
    372, 374, 376, 378, 384, 390, 399, 402, 405, 408, 412, 416, 418, 422, 425, 427, 428, 432, 436, 450, 455, 458, 459, 461, 462,
    463, 467, 483, 490, 492, 493, 494, 499, 515, 523, 529, 530, 531, 532, 534, 539, 546, 555, 558, 560, 562, 563, 567, 574, 580,
    601, 605, 609, 610, 623, 634, 639, 641, 645, 646, 651, 652, 654, 664, 666, 670, 671, 681, 686, 692, 698, 700, 702, 708, 711,
    717, 725, 745, 758, 761, 769, 783, 784, 793, 797, 807, 809, 810, 822, 823, 826, 831, 834, 840, 842, 853, 854, 865, 867, 870,
    872, 878, 881, 887, 891, 911, 916, 917, 923, 942, 949, 952, 956, 958, 966, 972, 974, 977, 981, 990,
];

fn line(name, folds, scores) {
    #{ model: name, folds: folds, molecules: scores.molecules, r2: scores.r2, mse: scores.mse, spearman: scores.spearman, coverage: scores.coverage }
}

let rows = [];
for split in [["five folds", 1], ["analogs together", 0.5]] {
    let scored = |name, data| cross_validate(dataset(data), model(name).recipe + #{ similarity: split[1] });
    rows.push(line("water_threshold", split[0], scored.call("water_threshold", "water_threshold")));
    for source in scored.call("air_threshold", "air_threshold").by_source {
        rows.push(line(`air_threshold: ${source.source}`, split[0], source));
    }
    for number in scored.call("curve", "curves").by_label { rows.push(line(number.label, split[0], number)); }
    let dilutions = scored.call("intensity", "intensity").by("dilution").filter(|row| row.dilution == 0.001);
    for row in dilutions { rows.push(line("intensity at 0.001", split[0], row + #{ coverage: () })); }
    rows.push(line("hours", split[0], scored.call("hours", "hours")));
}

let water = dataset("water_threshold").table.add_column("split", |it| if it.row in AUTHORS_TEST { "test" } else { "train" });
let water = dataset(water, #{ target: "water_threshold" });
let trained = train(water.train, model("water_threshold").recipe + #{ folds: 2 });
rows.push(line("water_threshold", "its authors' split", trained.evaluate(water.test)));

// Abraham's thresholds as they were published, with nothing known of the method of a held-out one.
let abraham = dataset("air_threshold").table.filter(|row| row.source == "Abraham et al.");
let published = cross_validate(dataset(abraham, #{ target: "published" }), model("air_threshold").recipe + #{ similarity: 1 });
rows.push(line("air: Abraham et al., as published", "five folds", published));

// The vapor pressures of odorants, beside a plain ensemble that learns from Mayhew's pressures alone, on the same folds.
let pressures = dataset("vapor_pressure");
let others = pressures.unlike(dataset("scents"), #{ similarity: 1 }).table.smiles.map(|it| `${it}`);
let held_out = cross_validate(pressures, model("volatility").recipe).predictions();
let plain = #{ target: "volatility", learner: [#{ learner: "boosting", trees: 200 }, #{ learner: "mlp", dense: [64, 64] }, "linear"] };
let errors = [];
for fold in 0..5 {
    let seen = held_out.filter(|row| row.fold != fold && row.source != "Yaws").select(["smiles", "volatility"]);
    let unseen = held_out.filter(|row| row.fold == fold && !(`${row.smiles}` in others));
    let scores = train(seen, plain + #{ folds: 2 }).predict(unseen).volatility;
    for (row, place) in unseen.rows {
        errors.push(#{ source: row.source, bundled: (row.score - row.volatility) ** 2, plain: (scores[place] - row.volatility) ** 2 });
    }
}
let volatility = ["Mayhew et al.", "Yaws", "both"].map(|source| {
    let own = errors.filter(|it| source in [it.source, "both"]);
    #{ odorants: source, molecules: own.len, bundled_mse: mean(own.map(|it| it.bundled)), plain_mse: mean(own.map(|it| it.plain)) }
});

let strength = dataset(ARGS.get(0) ?? "strength");
let recipe = model("strength").recipe;
let recipes = [
    ["bundled", recipe],
    ["bundled, without leeway", recipe + #{ leeway: 0 }],
    ["the paper's ensemble", #{ learner: [#{ learner: "forest", trees: 100 }, "boosting", "mlp"] }],
];
let grades = recipes.map(|it| {
    let scores = cross_validate(strength, it[1]);
    let high = scores.confusion[3];
    let called_medium = high.medium / (0.0 + high.odorless + high.low + high.medium + high.high);
    #{ strength: it[0], macro_mse: scores.macro_mse, accuracy: scores.accuracy, high_called_medium: called_medium }
});

let amounts = table(rows).select(["model", "folds", "molecules", "r2", "mse", "spearman", "coverage"]);
let volatility = table(volatility).select(["odorants", "molecules", "bundled_mse", "plain_mse"]);
let grades = table(grades).select(["strength", "macro_mse", "accuracy", "high_called_medium"]);
document(#{ amounts: amounts, volatility: volatility, strength: grades }, [amounts, volatility, grades])
