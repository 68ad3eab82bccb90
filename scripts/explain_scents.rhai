// Rebuilds the bundled explanations of the `scent` model. Run it whenever the model, the groups or
// the method change, then build again and rewrite the page that shows them:
//
//     sillage data fetch leffingwell
//     sillage run scripts/explain_scents.rhai [models/scent.explanations.json]
//     make docs

let nose = model("scent");
let scents = nose.explain_scents(#{ data: dataset("leffingwell"), labels: nose.labels, seed: 0 });

// A line for each scent keeps the file small and its changes readable.
let lines = scents.reduce(|lines, scent| if lines == () { to_json(scent) } else { `${lines},${"\n"}${to_json(scent)}` });
save(`[${"\n"}${lines}${"\n"}]${"\n"}`, ARGS.get(0) ?? "models/scent.explanations.json");
