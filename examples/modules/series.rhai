// Homologous series. `import "modules/series" as series;` makes these `series::chains` and so on.

/// The straight chains of these `lengths` that end in `group`, which is written in SMILES.
fn chains(group, lengths) {
    lengths.map(|length| {
        let smiles = "";
        smiles.pad(length, 'C');
        mol(smiles + group)
    })
}
