// Whether `design` finds a commercial analog of an odorant among its first 20 proposals, when no replacement is learned from
// that analog. The pairs are model-labelled, and were fixed before `design` could replace a fragment. The weights of
// its ranking were fitted to other pairs, those of analogs_development.tsv.
//
//     sillage run benches/rediscovery.rhai [PAIRS]

let pairs = read_table(ARGS.get(0) ?? "benches/analogs.tsv");

// The place of the analog among the proposals, from 1, or ().
fn place(pair, brief) {
    let found = design(pair.first, brief + #{ count: 20, unseen: pair.second });
    let places = found.add_column("place", found.smiles.map(|it, place| place + 1));
    places.join(table([#{ smiles: mol(pair.second) }]), "smiles", #{ keep: false, stereo: false }).place.get(0)
}

let rows = pairs
    .add_column("still", |pair| place(pair, #{ still: pair.note }))
    .add_column("still, edits alone", |pair| place(pair, #{ still: pair.note, replacements: false }))
    .add_column("more", |pair| place(pair, #{ more: pair.note }));
print(rows);
let briefs = rows.columns.extract(3);
table(briefs.map(|brief| #{ brief: brief, found: rows[brief].filter(|it| it != ()).len, of: rows.len }))
