// Times one job of run.py, in a folder that prepare.rhai has filled, and prints its seconds: `jobs.rhai JOB SIZE`.
// Each case prepares its inputs, and gives the work that is timed.

let size = parse_int(ARGS[1]);

fn library(size) {
    read_table("library.csv").head(size)
}

// Rows with a number to learn, and a group for every five.
fn measured(size) {
    let rows = library(size);
    rows.add_column("y", rows.smiles.map(|smiles| smiles.len)).add_column("group", rows.smiles.map(|smiles, row| row % (size / 5).to_int()))
}

// Molecules with a probability for each of 113 notes.
fn profiles(size) {
    let scores = model("scent").predict(library(size));
    let notes = model("scent").labels.extract(0, 113);
    let names = #{};
    for (note, place) in notes { names[note] = `emb${place}`; }
    scores.select(["smiles"] + notes).rename(names)
}

let work = switch ARGS[0] {
    "descriptors" => {
        let molecules = dataset("leffingwell").molecules;
        // Asking for one computes them all.
        || for m in molecules { m.descriptor("qed"); }
    }
    "shap" => {
        let forest = model("forest.safetensors");
        let molecules = dataset("strength").molecules.extract(0, size);
        || for m in molecules { forest.shap(m); }
    }
    "forest" | "boosting" => {
        let data = dataset("strength");
        let learner = ARGS[0];
        || train(data, #{ learner: learner, class_weights: "none" })
    }
    "labels" => {
        let data = dataset("labelled.csv");
        || cross_validate(data, #{ learner: "boosting", encoder: "descriptors", folds: 2, trees: 50 })
    }
    "net" => {
        let data = dataset("labelled.csv");
        || cross_validate(data, #{ learner: "gnn", members: 1, folds: 2, epochs: 30 })
    }
    "pca" => {
        let rows = profiles(size);
        rows.drop("smiles").save("profiles.csv");
        || pca(rows, #{ columns: "emb*" })
    }
    "spectral" => {
        let map = pca(profiles(size), #{ columns: "emb*", dimensions: 10 });
        map.points.save("points.csv");
        || cluster(map, #{ method: "spectral" })
    }
    "read" => || read_table(`rows${size}.csv`),
    "reshape" => {
        let rows = read_table(`rows${size}.csv`).drop(["smiles", "batch"]);
        || rows.melt("name").pivot("name", "variable", "value").join(rows, "name").describe()
    }
    "cells" => {
        let t = measured(size);
        || for i in 0..t.len { t.y[i]; }
    }
    "dataset" => {
        let rows = measured(size);
        // Every molecule comes twice, in two groups.
        let twice = rows.concat(rows.add_column("group", rows.group.map(|group| group + size)));
        || dataset(twice, #{ target: "y" })
    }
    "cross_validate" => {
        let data = dataset(measured(size).drop("group"), #{ target: "y" });
        || cross_validate(data, #{ learner: "linear", encoder: "maccs" })
    }
    "potency" => {
        let rows = library(size);
        || potency(rows)
    }
    "smell" => {
        let rows = library(size);
        || smell(rows)
    }
    "smells_like" => {
        let rows = library(size);
        || smells_like("Lilial", #{ library: rows })
    }
    "design" => {
        let names = odorants().sample(size).name;
        || for name in names { design(name, #{ more: "floral" }); }
    }
    "umap" => {
        let rows = library(size);
        || umap(rows)
    }
    "smell(formula)" | "why(formula)" | "drydown" | "impact" | "check" | "reformulate" => {
        let rows = library(size);
        let f = formula(rows.add_column("amount", rows.smiles.map(|smiles, row| 1 + row % 17)));
        let palette = library(3 * size).slice((size / 2).to_int());
        switch ARGS[0] {
            "smell(formula)" => || smell(f),
            "why(formula)" => || why(f),
            "drydown" => || f.drydown(),
            "impact" => || f.impact(),
            "check" => || f.check(#{ category: "4", dose: 0.2 }),
            _ => || reformulate(f, #{ without: rows.smiles[16], palette: palette }),
        }
    }
    _ => throw `there is no job "${ARGS[0]}"`,
};

let start = timestamp();
work.call();
print(start.elapsed);
