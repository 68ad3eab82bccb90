// Writes the inputs of the benchmarks into the working folder.

table(generated(100000).map(|m| #{ smiles: m.smiles })).save("library.csv");

let labelled = dataset("leffingwell").table.map(|row| #{ smiles: `${row.smiles}`, labels: row.labels });
save(to_json(labelled), "leffingwell.json");

let data = dataset("strength");
let described = data.table.map(|row| #{ x: mol(row.smiles).descriptors().value, y: row.strength });
save(to_json(described), "strength.json");

// Python's `shap` is right only for shallow trees.
train(data, #{ learner: "forest", depth: 10, class_weights: "none" }).save("forest.safetensors");

// Leffingwell's molecules with their 100 commonest labels.
let all = [];
for row in labelled { all += row.labels.map(|label| #{ label: label }); }
let commonest = table(all).group_by("label").sort_by("count", #{ descending: true }).head(100).label;
let rows = [];
for row in labelled { rows.push(#{ smiles: row.smiles, labels: row.labels.filter(|label| label in commonest) }); }
table(rows).save("labelled.csv");
