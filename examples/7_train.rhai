// Train on a table of your own. This one is made up: the weight class of each bundled odorant.

let rows = odorants().add_column("size", |row| if row.smiles.weight < 150 { "light" } else { "heavy" });
let data = dataset(rows, #{ target: "size", levels: ["light", "heavy"] }).split();

// One seed gives both learners the same folds, so their scores can be compared.
for learner in ["logistic", "boosting"] {
    let scores = cross_validate(data.train, #{ learner: learner, encoder: "maccs" });
    print(`${learner}: accuracy ${scores.accuracy.round(2)}`);
}

// The test molecules are scored once, when the choice is made.
train(data.train, #{ learner: "logistic", encoder: "maccs" }).evaluate(data.test)
