// Where does a molecule lie among the odorants, as the scent model sees them?

let map = umap(odorants(), #{ model: "scent" });
show(plot(map, #{ by: "fruity", mark: ["vanillin", "isoamyl acetate"] }));

// The same embedding falls into families.
show(cluster(odorants(), #{ model: "scent", count: 6 }));

// Along a series, one note gives way to another.
plot(series("gamma-nonalactone", #{ labels: ["coconut", "peach"] }))
