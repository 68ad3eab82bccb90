// A flavourist's questions about a strawberry drink: which molecules count, and how few of them would do.

// The figures are made up, in µg/kg. For a file of your own, write formula("peaks.csv").
let drink = formula(#{
    Furaneol: 16000, "ethyl butyrate": 400, "methyl butyrate": 5000, "ethyl 2-methylbutyrate": 7, "cis-3-hexenal": 330,
    "gamma-decalactone": 250, linalool: 60, diacetyl: 1300, "butyric acid": 1800, "methyl cinnamate": 150, hexanol: 200,
}, #{ name: "the drink", unit: "µg/kg" });

// A threshold that your own panel has measured is better than a predicted one.
let values = drink.impact(#{ thresholds: #{ "ethyl butyrate": 1 } });
print(values);
print(why(drink, "caramellic"));

// An omission test, as a panel would do it: leave each one out in turn.
print(values.select(["name", "odor_value"]).add_column("distance", |row| distance(drink, drink.without(row.name))));

reformulate(drink, #{ palette: drink, count: 4 })
