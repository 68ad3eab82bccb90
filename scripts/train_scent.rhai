// Rebuilds the bundled `scent` model from every public set of labels, and scores it on Leffingwell's test
// molecules, which no source gives it. That takes a quarter of an hour on two cores.
//
//     sillage data fetch scents
//     sillage run scripts/train_scent.rhai [models/scent.safetensors]

let path = ARGS.get(0) ?? "models/scent.safetensors";
let data = dataset("scents");

// The recipe was chosen on folds inside the training split. The teachers read different things of a
// molecule, which gains more than further nets of one kind do.
let fingerprints = #{ learner: "mlp", epochs: 12, dropout: 0.5, weight_decay: 0.2 };
let nose = train(data.train, #{
    learner: [
        #{ learner: "gnn", members: 3, layers: 4, epochs: 55, weight_decay: 0.2, weight: 2.5 },
        #{ learner: "gnn", members: 2, layers: 4, epochs: 35, weight_decay: 0.2, weight: 1.6, encoder: "descriptors" },
        #{ learner: "mlp", epochs: 35, weight_decay: 0.2, weight: 0.7, encoder: "descriptors" },
        fingerprints + #{ encoder: ["morgan", "maccs"], weight: 1.2 },
        fingerprints + #{ encoder: "atom_pairs", weight: 0.7 },
        #{ learner: "extra_trees", trees: 50, leaf: 5, feature_share: 0.1, weight: 1.0 },
    ],
    source_weights: #{ leffingwell: 3 },
    distill: 160000,
    min_positives: 12,
    folds: 3,
    seed: 0,
});
nose.save(path);

let saved = model(path);
let test = saved.evaluate(dataset("leffingwell", #{ structures: "published" }).test);
let by_source = saved.evaluate(data.test);
document(#{ validation: saved.validation, test: test, by_source: by_source }, [saved.validation, test, by_source])
