// Train on what your own panel says. With a file of your own, run it as: 10_your_panel.rhai panel.csv
//
// The file has a column of molecules, and a column for each label with an x where the panel found it.
// Without one, this makes one up, in which the panel calls "orchard" what has an ester.

let path = ARGS.get(0) ?? "panel.csv";
if ARGS.is_empty {
    let marked = |yes| if yes { "x" } else { "" };
    table(generated(150).map(|m| #{ smiles: m.smiles, orchard: marked.call(m.has("ester")), gassy: marked.call(m.has("sulfur")) })).save(path);
}

// So few rows teach a net little. One that starts from the scent model knows odorants already.
let mine = train(path, #{ start: "scent" });
show(mine.validation);
mine.save("panel.safetensors");

// Every explainer works on it, and so does `sillage predict --model panel.safetensors`.
why("isoamyl acetate", #{ model: mine, samples: 3000 })
