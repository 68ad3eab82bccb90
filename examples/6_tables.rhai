// A question about many molecules is a question about a table: are aldehydes stronger than alcohols?

let families = ["thiol", "aldehyde", "ester", "alcohol"];

let scored = model("strength")
    .predict(odorants())
    .add_column("family", |row| families.find(|group| row.has(group)))
    .filter(|row| row.family != ());

show(scored.group_by("family", |rows| #{ mean: rows.strength.sum() / rows.len }));
scored.boxplot("strength", #{ by: "family" })
