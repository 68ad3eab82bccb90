// The scent paper's job for one molecule: 20,000 STONED samples, their scores, counterfactuals,
// and surrogates over MACCS keys and over Morgan environments. `benches/compare.py` times it.

let nose = model("scent");
let base = mol("ethyl benzoate");
let space = base.neighbors(#{ samples: 20000, plausible: false });

let flips = nose.counterfactuals(base, "fruity", #{ space: space });
let maccs = nose.lime(base, "fruity", #{ space: space, features: "maccs" });
let ecfp = nose.lime(base, "fruity", #{ space: space, features: "ecfp" });

#{ molecules: space.len, counterfactuals: flips.len, findings: maccs.findings.len + ecfp.findings.len }
