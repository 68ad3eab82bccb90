// The scent paper's job for one molecule: STONED samples, their scores, counterfactuals, and
// surrogates over MACCS keys and over Morgan environments.
// The arguments are the number of samples, and then a command, if the model is one.

let nose = if ARGS.len > 1 { model(#{ command: ARGS.extract(1), kind: "probability", labels: "fruity" }) } else { model("scent") };
let base = mol("ethyl benzoate");
let space = base.neighbors(#{ samples: parse_int(ARGS[0]), plausible: false });

nose.counterfactuals(base, "fruity", #{ space: space });
nose.lime(base, "fruity", #{ space: space, features: "maccs" });
nose.lime(base, "fruity", #{ space: space, features: "ecfp" });
