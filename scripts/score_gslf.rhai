// Scores the recipe of the `scent` model on five folds of GS-LF, for comparison with OpenPOM. The molecules
// of a fold are left out of every source, and out of the distillation. That takes half an hour on two cores.
//
//     sillage data fetch scents
//     sillage run scripts/score_gslf.rhai [MODEL]

let recipe = model(ARGS.get(0) ?? "scent").recipe + #{ source: "source", min_positives: 12, folds: 5 };
let rows = dataset("scents").table.select(["smiles", "labels", "source"]);
let whole = cross_validate(rows, recipe);

// Published figures are means over the folds.
let folds = whole.by(["source", "fold"]).filter(|row| row.source == "gslf");
let mean = folds.auroc.sum() / folds.len;
document(#{ whole: whole, folds: folds, mean_auroc: mean }, [whole, folds, `The mean AUROC of the folds is ${mean.round(4)}.`])
