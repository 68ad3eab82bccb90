// Small stand-ins for the costly calls of the scripts in scripts/.

fn tiny_dataset(source) { if source in ["scents", "vapor_pressure"] { tiny_dataset(source, #{}) } else { dataset(source) } }

// About 130 rows of a large public data set.
fn tiny_dataset(source, options) {
    let data = dataset(source, options);
    if data.len < 1500 { return data; }
    let step = (data.len / 130).to_int();
        // The pressures of odorants are scored by themselves, so the two samples must overlap.
    let odorants = if source == "vapor_pressure" { tiny_dataset("scents").table.smiles.map(|it| `${it}`) } else { [] };
    let rows = data.table.rows.filter(|row, place| place % step == 0 || `${row.smiles}` in odorants);
    dataset(rows, switch source { "scents" => #{ source: "source" }, "vapor_pressure" => #{ target: "volatility", source: "source" }, _ => #{} })
}

// An option that no learner has is refused before any work is done.
fn briefly(work, data, recipe) {
    if (recipe.get("distill") ?? 0) > 0 { recipe += #{ distill: 20, folds: 2, student: #{ epochs: 1 } }; }
    if "auxiliary" in recipe {
        recipe += #{ auxiliary: (), estimates: [], learner: "linear", encoder: "graph" };
        recipe.remove("landmarks");
    }
    if type_of(recipe.get("learner")) == "array" {
        recipe.learner = recipe.learner.map(|own| if type_of(own) == "map" && "epochs" in own { own + #{ epochs: 1 } } else { own });
    }
    for less in [#{ epochs: 1, trees: 3 }, #{ epochs: 1 }, #{ trees: 3 }] {
        try {
            return work.call(data, recipe + less);
        } catch (error) {
            if !`${error}`.contains("there is no option") { throw error; }
        }
    }
    work.call(data, recipe)
}

fn tiny_train(data, recipe) { briefly(|data, recipe| train(data, recipe), data, recipe) }

fn tiny_cross_validate(data, recipe) { briefly(|data, recipe| cross_validate(data, recipe), data, recipe) }

fn tiny_scents(options) { this.explain_scents(options + #{ labels: options.labels.extract(0, 2), samples: 10 }) }


fn tiny_mixtures(path, options) { train_mixtures(path, #{ splits: [] }) }
