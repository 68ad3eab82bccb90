// How strong is a smell, why, and what would change that?

let nose = model("strength");
print(nose.predict(["OCC(O)CO", "eugenol", "methional"]));

// The score of one molecule, shared out among its descriptors and summed by theme.
print(nose.shap("eugenol").themes.head(4));

nose.counterfactuals("eugenol", #{ direction: "stronger", samples: 3000 })
