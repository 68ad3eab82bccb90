// Trains the models of mixtures, and prints the figures of docs/methods/mixture-models.md. It takes about a minute on two cores.
// Run it again after a change to the scent model or to the model of intensity, whose scores these models read.
//
//     sillage data fetch mixtures
//     sillage run scripts/train_mixtures.rhai [MODEL_FILE] [TABLE_OF_SPLITS]

let path = ARGS.get(0) ?? "models/mixtures.safetensors";
train_mixtures(path, #{ splits: if ARGS.len > 1 { read_table(ARGS[1]) } })
