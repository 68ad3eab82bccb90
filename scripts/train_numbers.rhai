// Rebuilds the bundled models of strength, volatility, hours, thresholds, curves and intensity, and the estimator that
// they share. That takes two minutes on two cores. `score_numbers.rhai` gives their figures.
//
//     sillage data fetch
//     sillage run scripts/train_numbers.rhai [FOLDER]

let folder = ARGS.get(0) ?? "models";

// Each model reads estimates of the other properties. In each fold those come from an estimator that has seen
// none of the fold's molecules, in any data set.
let auxiliary = ["vapor_pressure", "hours", "smelling_dilution", "strength", "air_threshold", "water_threshold", "curves", "keller"];
auxiliary = auxiliary.map(|name| dataset(name));
let estimates = ["volatility", "hours", "smelling_dilution", "strength", "air_threshold", "water_threshold", "midpoint", "ceiling", "intensity"];

let process = #{ learner: "gaussian_process", encoder: ["descriptors", "maccs"], weight: 3 };
let boosting = #{ learner: "boosting", trees: 200, depth: 4, learning_rate: 0.04 };
let trees = #{ learner: "extra_trees", trees: 60, leaf: 1 };
let perceptron = #{ learner: "mlp", dense: [128, 64], epochs: 60, batch: 32, dropout: 0.3 };

// The name of each model, its data, and its recipe.
let models = [
    ["strength", "strength", #{
        learner: [process + #{ landmarks: 2000, weight: 1 }, #{ learner: "boosting", trees: 500, depth: 4, leaf: 8, learning_rate: 0.02, row_share: 0.6 }],
        leeway: 0.18,
    }],
    ["volatility", "vapor_pressure", #{ learner: [process, perceptron + #{ epochs: 40, batch: 64, dropout: 0.0, weight: 2 }] }],
    ["hours", "hours", #{ learner: [#{ learner: "gaussian_process", landmarks: 500, weight: 2 }, boosting] }],
    ["air_threshold", "air_threshold", #{ learner: [process, trees, perceptron] }],
    ["water_threshold", "water_threshold", #{ learner: [process, trees + #{ weight: 2 }, boosting + #{ encoder: ["descriptors", "maccs"] }] }],
    ["curve", "curves", #{ learner: [process] }],
    ["intensity", "intensity", #{ learner: [process + #{ encoder: ["descriptors", "morgan"] }, trees + #{ trees: 40, leaf: 2 }] }],
];

for it in models {
    let data = dataset(it[1]);
    // Half of the thresholds in air come from the curves.
    let own = data.table.columns + if it[0] == "curve" { ["air_threshold"] } else { [] };
    let trained = train(data, it[2] + #{ auxiliary: auxiliary, estimates: estimates.filter(|name| !(name in own)), seed: 0 });
    trained.save_apart(`${folder}/${it[0]}.safetensors`, "estimator.safetensors");
    print(trained.validation);
}
