// What a start from the `scent` model, and pretraining, are worth to a panel of 100 molecules, and what
// pretraining is worth to a large data set. The panel and its test molecules have GS-LF's labels, and the
// scent model learned from none of them.
//
//     sillage data fetch scents
//     sillage run benches/start.rhai

let labels = ["floral", "fruity", "woody", "green", "sulfurous", "citrus", "herbal", "spicy"];
let novel = dataset("scents").test.table.filter(|row| row.source == "gslf").select(["smiles", "labels"])
    .add_column("labels", |row| row.labels.filter(|label| label in labels));
let small = dataset(novel).split(#{ test: 1.0 - 100.0 / novel.len });
let panels = [#{}, #{ pretrain: 30000 }, #{ start: "scent" }].map(|recipe| train(small.train, recipe).evaluate(small.test));

let large = dataset("leffingwell").train;
let folds = [#{}, #{ pretrain: 30000 }].map(|recipe| cross_validate(large, recipe));

document(#{}, [
    heading("A panel of 100: pretraining against none"), compare(panels[1], panels[0]),
    heading("The same panel: a start from the scent model against none"), compare(panels[2], panels[0]),
    heading("Leffingwell's training folds: pretraining against none"), compare(folds[1], folds[0]),
])
