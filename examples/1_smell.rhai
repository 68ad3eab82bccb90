// What does it smell of? A name, a CAS number, a SMILES or a SELFIES will do.

show(smell("vanillin"));

// A prediction is a value: ask it for a probability, or for its notes.
let leaf = smell(#"CC/C=C\CCO"#);
print(`${leaf.molecule.name} is green with probability ${leaf["green"].round(2)}`);

// A card has all that is known of a material: its names, what is recorded of it, and the predictions.
show(about("l-carvone"));

// Many molecules give a table. It shows their leading notes, and has a column for each note.
show(smell(["Galaxolide", "Ambroxan", "Calone"]));
let aldehydes = ["hexanal", "octanal", "decanal", "dodecanal"];
model("scent").predict(aldehydes).select(["smiles", "green", "citrus", "fatty", "waxy"])
