// Takes the options that have these names out of a map of options. One that is () counts as not given.
private fn take_options(names) {
    let taken = #{};
    for name in names {
        let value = this.remove(name);
        if value != () { taken[name] = value; }
    }
    taken
}

// Takes the options of `summarize`.
private fn take_style() {
    this.take_options(["length", "audience", "prompt", "template"])
}

// Fails unless `options` is a map. `usage` is a call that shows one.
private fn expect_options(options, usage) {
    if type_of(options) != "map" {
        throw `options go last, in a map, as in ${usage}`;
    }
}

