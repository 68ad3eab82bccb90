#!/usr/bin/env -S sillage run
// A script is a command, with arguments, modules and an exit status. This one reports on a series:
//
//     examples/8_a_command.rhai [GROUP [PAGE]]

import "modules/series" as series;

let group = ARGS.get(0) ?? "=O";
let page = ARGS.get(1) ?? "series.html";

let members = series::chains(group, [4, 6, 8, 10, 12]).map(|member| smell(member));
if members.all(|member| !member.in_domain) {
    print("The models know nothing like this series.");
    exit(1);
}

let rows = table(members.map(|member| #{ smiles: member.molecule, note: member.top, grade: member.grade }));
report(document(#{}, [heading(`Chains that end in ${group}`), draw(rows, #{ caption: ["note", "grade"] })]), page);
rows
