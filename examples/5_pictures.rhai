// Pictures show in the terminal, and `save` writes them as SVG or PNG.

let nose = model("scent");

// Which parts of the molecule make the note?
let parts = nose.shap("methyl anthranilate", "grape");
show(draw(parts));
show(plot(parts));

// The three woodiest odorants, with their scores under them.
let woodiest = nose.predict(odorants()).join(odorants(), "smiles").sort_by("woody", #{ descending: true });
draw(woodiest.head(3), #{ caption: ["name", "woody"] })
