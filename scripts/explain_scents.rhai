// Rebuilds the bundled explanations of the `scent` model. Run it whenever that model, the groups or the
// method change, then build again and rewrite the pages that show them:
//
//     sillage data fetch scents
//     sillage run scripts/explain_scents.rhai [FOLDER]
//     make docs

let path = `${ARGS.get(0) ?? "models"}/scent`;
let nose = model(`${path}.safetensors`);
let scents = nose.explain_scents(#{ data: dataset("scents"), labels: nose.labels, seed: 0 });

// A line for each scent keeps the file small and its changes readable.
let lines = scents.reduce(|lines, scent| if lines == () { to_json(scent) } else { `${lines},${"\n"}${to_json(scent)}` });
save(`[${"\n"}${lines}${"\n"}]${"\n"}`, `${path}.explanations.json`);
