// A perfumer's questions about a cologne: what it smells of, why, how it dries down, and what can replace Lilial.

let cologne = formula([
    ["bergamot oil FCF", 300], ["lemon oil", 100], ["petitgrain oil", 60], ["decanal 10%", 5],
    ["Hedione", 150], ["lavender oil", 30], ["Lilial", 80], ["indole 10% DPG", 2],
    ["Iso E Super", 100], ["Galaxolide 50% IPM", 140], ["coumarin", 13], ["Ambroxan 10%", 20],
], #{ name: "the cologne", unit: "g" });

print(smell(cologne));
print(why(cologne, "citrus"));
print(plot(cologne.drydown(#{ hours: [0, 2, 4, 8, 16, 24, 48] })));

// Would anyone notice? Under about 0.1, hardly.
for name in ["indole", "Lilial", "Hedione"] {
    print(`Without ${name}, it is ${(100 * distance(cologne, cologne.without(name))).round() / 100} away.`);
}

// After `sillage data fetch limits`, add `category: "4", dose: 0.15` to keep within IFRA's limits too.
reformulate(cologne, #{ without: "Lilial", palette: ["Florol", "Nympheal", "cyclamen aldehyde", "hydroxycitronellal"] })
