// Three briefs. Each answer is a few named edits from its molecule.

// A perfumer likes phenylacetaldehyde's rose, but not its sharp green, nor an aldehyde in soap.
show(design("phenylacetaldehyde", #{ more: "rose", less: "green", keep: "benzene ring", avoid: "aldehyde" }));

// A flavourist wants the coconut lactone moved toward peach.
show(design("gamma-nonalactone", #{ more: "peach", less: "coconut", keep: "lactone" }));

// Citral's lemon for bleach, where an aldehyde does not last. The first answer is the one that the trade
// found, and later gave up for its toxicology, of which the model knows nothing.
show(design("citral", #{ avoid: "aldehyde", hold: 0.8, count: 3 }));

// A replacement need not be made: what is known already that smells like Lilial, without the aldehyde?
smells_like("Lilial", #{ avoid: "aldehyde", count: 5 })
