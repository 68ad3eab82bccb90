// From the three files of Dravnieks' atlas, as Pyrfume publishes them, to a model of ten notes:
//
//     sillage run dravnieks.rhai FOLDER

let files = ["stimuli", "molecules", "behavior_1"].map(|name| read_table(`${ARGS[0]}/${name}.csv`));
let notes = ["LEMON", "FLORAL", "ROSE", "SWEET", "VANILLA", "CINNAMON", "ALMOND", "CAMPHOR", "SWEATY", "SULFIDIC"];
let panel = files[0].filter(|row| row.Conc == "high")
    .join(files[1], "CID", #{ keep: false })
    .join(files[2], "Stimulus", #{ keep: false })
    .rename(#{ IsomericSMILES: "smiles" })
    .select(["smiles"] + notes);
let data = dataset(panel, #{ targets: notes });

let tested = cross_validate(data, #{ by: "scaffold" });
print(tested);
tested.by_label.bars("label", "pearson", #{ title: "Dravnieks' panel, on new scaffolds", x_label: "Pearson's r" }).save("dravnieks.png");

let nose = train(data);
nose.save("dravnieks.safetensors");
for note in notes {
    print(why(panel.sort_by(note, #{ descending: true })[0], note, #{ model: nose }).text);
}
