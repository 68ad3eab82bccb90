// Computes all the descriptors of each Leffingwell molecule, as many times as the argument says.
// `benches/descriptors.py` times it.

let molecules = dataset("leffingwell").molecules;
for pass in 0..parse_int(ARGS[0]) {
    // Asking for one computes them all, without building a table.
    for m in molecules { m.descriptor("qed"); }
}
molecules.map(|m| m.smiles)
