// How often does the configured LLM give a text that passes the fact check? The texts are shown, to be read.
//
//     XDG_CACHE_HOME=/dev/null sillage run benches/texts.rhai [FIRST] 2>/dev/null
//
// It takes every fifth scent and every 17th bundled odorant from row FIRST, 40 and 20 in all, and each
// audience and length in turn. Without a cache, no text profits from the replies for another.

let first = parse_int(ARGS.get(0) ?? "0");
let labels = model("scent").labels.filter(|label| label != "odorless");
let names = odorants().name;

let rows = [];
for index in 0..60 {
    let style = #{
        audience: ["chemist", "perfumer", "general"][index % 3],
        length: ["medium", "medium", "short", "medium", "long"][index % 5],
    };
    let subject = if index < 40 { labels[first + 5 * index] } else { names[first + 17 * (index - 40)] };
    let result = if index < 40 { why_scent(subject, style) } else { why(subject, (), style) };
    print(`${subject}, by ${result.writer}: ${result.note ?? result.text}`);
    rows.push(#{ subject: subject, passed: result.writer != "template" });
}

`${rows.filter(|row| row.passed).len} of ${rows.len} texts are the LLM's.`
