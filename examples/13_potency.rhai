// How little of a material can be smelled, how it weakens in dilution, and what would make it more potent.

let materials = potency(["linalool", "vanillin", "Ambroxan"]);
print(materials);
print(plot(materials));

for dilution in ["10%", "0.1%", "10 ppm"] {
    print(`Indole at ${dilution} has an intensity of ${smell("indole", #{ dilution: dilution }).intensity.round()} of 100.`);
}

// A threshold is a logarithm, so a change of 1 is ten times.
model("water_threshold").counterfactuals("hexanol", #{ by: 1, direction: "stronger" })
