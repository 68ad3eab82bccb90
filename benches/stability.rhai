// How far do LIME's top five findings depend on the seed?
//
//     sillage run benches/stability.rhai [FIRST]
//
// It takes every 17th bundled odorant from row FIRST, 20 in all, and explains the likeliest note
// of each with three seeds.

fn jaccard(a, b) {
    let both = a.filter(|name| name in b).len;
    let all = a.len + b.len - both;
    // Finding nothing twice is no agreement.
    if all == 0 { 0.0 } else { both / all }
}

let first = parse_int(ARGS.get(0) ?? "0");
let nose = model("scent");
let names = odorants().name;

let rows = [];
for index in 0..20 {
    let name = names[first + 17 * index];
    let label = nose.predict(name).top;
    let tops = [];
    for seed in 1..=3 {
        tops.push(nose.lime(name, label, #{ seed: seed }).findings.head(5).name);
    }
    let overlaps = [jaccard(tops[0], tops[1]), jaccard(tops[0], tops[2]), jaccard(tops[1], tops[2])];
    rows.push(#{ name: name, label: label, jaccard: overlaps.mean(), findings: tops[0] });
}

let rows = table(rows).select(["name", "label", "jaccard", "findings"]);
let mean = rows.jaccard.mean();
document(#{ jaccard: mean, rows: rows }, [rows, `Mean Jaccard index: ${mean.round(3)}`])
