// A closure from a molecule to a number is a model, and every explainer works on it.

let nose = model("scent");

// What makes this ester more like a banana than like an apple?
let contrast = model(|m| {
    let prediction = nose.predict(m);
    prediction["banana"] - prediction["apple"]
}, #{ label: "banana over apple", threshold: 0 });

why("isoamyl acetate", #{ model: contrast, samples: 3000 })
