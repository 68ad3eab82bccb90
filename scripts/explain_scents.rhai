// Rebuilds the bundled explanations of `scent` or `perfumery`. Run it whenever that model, the groups
// or the method change, then build again and rewrite the pages that show them:
//
//     sillage data fetch leffingwell gslf
//     sillage run scripts/explain_scents.rhai [MODEL [FOLDER]]
//     make docs

let path = `${ARGS.get(1) ?? "models"}/${ARGS.get(0) ?? "scent"}`;
let nose = model(`${path}.safetensors`);
let scents = nose.explain_scents(#{ data: nose.data.split(",")[0], labels: nose.labels, seed: 0 });

// A line for each scent keeps the file small and its changes readable.
let lines = scents.reduce(|lines, scent| if lines == () { to_json(scent) } else { `${lines},${"\n"}${to_json(scent)}` });
save(`[${"\n"}${lines}${"\n"}]${"\n"}`, `${path}.explanations.json`);
