// `why` is a few primitives. Here they are one by one, sharing one set of neighbors.

let nose = model("scent");
let lactone = mol("gamma-nonalactone");
let space = lactone.neighbors();

// Which groups move the probability?
let fit = nose.lime(lactone, "coconut", #{ space: space });
show(fit);

// Which small changes would lose the note?
let flips = nose.counterfactuals(lactone, "coconut", #{ space: space });
show(flips);

summarize([fit, flips])
