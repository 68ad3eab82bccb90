// How far do the top five findings of `lime`, and the top three of `why`, depend on the seed?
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

// The mean overlap between the findings of each seed and those of the next.
fn overlap(found) {
    [0, 1, 2].map(|seed| jaccard(found[seed], found[(seed + 1) % 3])).mean()
}

let first = parse_int(ARGS.get(0) ?? "0");
let nose = model("scent");
let names = odorants().name;

let rows = [];
for index in 0..20 {
    let name = names[first + 17 * index];
    let label = nose.predict(name).top;
    let whole = [1, 2, 3].map(|seed| nose.lime(name, label, #{ seed: seed }).findings.head(5).name);
    let quick = [1, 2, 3].map(|seed| why(name, label, #{ seed: seed, template: true }).findings.head(3).name);
    rows.push(#{ name: name, label: label, lime: overlap(whole), why: overlap(quick) });
}

let rows = table(rows).select(["name", "label", "lime", "why"]);
let means = #{ lime: rows.lime.mean(), why: rows.why.mean() };
document(means + #{ rows: rows }, [rows, table([means])])
