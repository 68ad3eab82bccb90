// Which kinds of molecule smell of musk, and where does a new one stand?

let musk = why_scent("musk");
show(musk.families.select(["name", "precision", "examples", "near_miss"]));

// A rule is text, which can be matched.
let rule = musk.families.rule[0];
print(`Civetone meets "${rule}": ${"civetone".meets(rule)}`);

why("Celestolide", "musk")
