// Takes the options of `summarize` out of a map of options.
private fn take_style() {
    let style = #{};
    for name in ["length", "audience", "prompt", "template"] {
        if name in this { style[name] = this.remove(name); }
    }
    style
}

