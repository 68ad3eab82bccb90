// Explains a forest that scikit-learn has fitted. It needs a Python with scikit-learn and RDKit. In this folder:
//
//     sillage -e 'dataset("leffingwell").save("leffingwell.csv")'
//     python train.py leffingwell.csv forest.pkl
//     sillage run explain.rhai [PYTHON]

let forest = model(#{ command: [ARGS.get(0) ?? "python", "score.py", "forest.pkl"] });

// Why does the forest call this molecule fruity, and what is the nearest molecule that it does not?
print(why("ethyl benzoate", #{ model: forest }));

// Which structural families does it call fruity?
print(why_scent("fruity", #{ model: forest, data: odorants() }));
