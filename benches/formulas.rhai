// The seconds that each question about a formula takes, for random known odorants at doses that span four powers of ten.
//
//     sillage data fetch
//     sillage run benches/formulas.rhai

fn seconds(work) {
    let start = timestamp();
    work.call();
    start.elapsed
}

// The order of their weights' decimals has nothing to do with their smells.
let shelf = dataset("known").table.add_column("order", |row| (1000 * row.smiles.weight) % 7).sort_by("order").smiles;
[200, 2000].map(|size| {
    let f = formula(shelf.extract(0, size).map(|smiles, place| [smiles, 10.0 ** (place % 41 / 10)]));
    let palette = shelf.extract(shelf.len - (2.5 * size).to_int());
    #{
        ingredients: size,
        smell: seconds(|| smell(f)),
        why: seconds(|| why(f, #{ template: true })),
        drydown: seconds(|| f.drydown()),
        impact: seconds(|| f.impact()),
        check: seconds(|| f.check()),
        replace: seconds(|| reformulate(f, #{ without: smell(f).ingredients.name[0], palette: palette })),
        matching: seconds(|| reformulate(f, #{ palette: palette })),
    }
}).table()
