// What a start from the `scent` model is worth to a panel of 100 molecules. The panel and the test molecules
// come from GS-LF, and are unlike all that the model learned from.
//
//     sillage data fetch leffingwell gslf
//     sillage run benches/start.rhai

let labels = ["floral", "fruity", "woody", "green", "amber", "citrus", "herbal", "spicy"];
let novel = dataset("gslf").unlike(dataset("leffingwell").train).table
    .add_column("labels", |row| row.labels.filter(|label| label in labels));
let data = dataset(novel).split();
let step = (data.train.len / 100).to_int();
let panel = data.train.table.rows.filter(|row, place| place % step == 0).extract(0, 100);
let tests = [#{ start: "scent" }, #{}].map(|recipe| train(panel, recipe).evaluate(data.test));
compare(tests[0], tests[1])
