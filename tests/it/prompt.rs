//! The REPL, on a pseudo-terminal.

use rexpect::session::{Options, PtySession, spawn_with_options};

use crate::support::*;

pub struct Terminal(PtySession);

impl Terminal {
    pub fn open(user: &User) -> Self {
        let options = Options::new()
            .timeout_ms(Some(60_000))
            .strip_ansi_escape_codes(true);
        let mut terminal = Self(spawn_with_options(user.command(), options).unwrap());
        terminal.expect("Ctrl-D leaves");
        terminal.prompt();
        terminal
    }

    #[track_caller]
    pub fn expect(&mut self, text: &str) {
        self.0.exp_string(text).unwrap();
    }

    /// Waits for the prompt. The reader gives each byte as a character of its own.
    #[track_caller]
    pub fn prompt(&mut self) {
        self.expect("\u{bb} ");
    }

    pub fn keys(&mut self, keys: &str) {
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
    }

    /// Types a line, and waits for `answer` and then the prompt.
    #[track_caller]
    pub fn ask(&mut self, line: &str, answer: &str) {
        self.keys(&format!("{line}\r"));
        self.expect(answer);
        self.prompt();
    }

    /// Starts `code`, stops it with Ctrl-C once `running` returns, and checks that nothing was lost.
    #[track_caller]
    pub fn interrupt(&mut self, code: &str, running: impl FnOnce()) {
        self.ask("let kept = 6 * 7; kept + 100", "142");
        self.keys(&format!("print(`go${{1}}`); {code}\r"));
        self.expect("go1");
        running();
        self.keys("\x03");
        self.expect("interrupted");
        self.prompt();
        self.ask("kept + 1000", "1042");
    }

    pub fn close(mut self) {
        self.keys("\x04");
        self.0.exp_eof().unwrap();
    }
}

#[test]
fn a_pasted_function_is_one_entry_of_a_history_that_outlives_the_process() {
    let user = User::new();
    let mut terminal = Terminal::open(&user);
    terminal.ask(
        "\x1b[200~fn triple(x) {\n    3 * x\n} triple(111)\x1b[201~",
        "333",
    );
    terminal.close();

    let mut terminal = Terminal::open(&user);
    terminal.ask("\x1b[A", "333");
    terminal.close();
    assert_eq!(user.folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn an_unfinished_line_waits_for_the_rest_and_an_error_is_not_the_end() {
    let user = User::new();
    let mut terminal = Terminal::open(&user);
    terminal.ask("[100,\r23].sum()", "123");
    terminal.ask("smel(1)", "did you mean");
    terminal.ask("help lime", "linear surrogate");
    terminal.ask("\x1b[200~let a = 600\n:draw O\na + 66\x1b[201~", "666");
    terminal.ask("nope", "input:1:1");
    terminal.close();
}

#[test]
fn ctrl_c_stops_a_loop_sampling_and_training_and_keeps_the_variables() {
    let user = User::new();
    let rows = (1..40).map(|length| {
        format!(
            "{}O,{}\n",
            "C".repeat(length),
            if length > 9 { "waxy" } else { "" }
        )
    });
    user.write(
        "own.csv",
        format!("smiles,labels\n{}", rows.collect::<String>()),
    );
    let mut terminal = Terminal::open(&user);
    for code in [
        "loop {}",
        "loop { try { sleep(100) } catch {} }",
        r#""vanillin".neighbors(#{ samples: 1000000, mutations: 10, plausible: false })"#,
        r#"train(dataset("own.csv"), #{ epochs: 10000, members: 100 })"#,
    ] {
        terminal.interrupt(code, || {
            std::thread::sleep(std::time::Duration::from_millis(200))
        });
    }
    terminal.close();
}

#[test]
fn piped_lines_run_without_a_greeting() {
    let run = User::new().pipe("let x = 2\nnope\nx + 1\n", &[]);
    assert_eq!((run.status, run.out.as_str()), (1, "3\n"));
}

#[test]
fn tab_completes_functions_names_labels_options_members_variables_and_paths() {
    let user = User::new();
    user.write("my panel.csv", "grade\n4242\n");
    let mut terminal = Terminal::open(&user);
    terminal.ask(
        "let sweetener = smel\t(\"ethyl vanil\t\"); sweetener.top + 1",
        "vanilla1",
    );
    terminal.ask("sweete\t.molec\t.formu\t", "C9H10O3");
    terminal.ask(
        "why_scent(\"horser\t\", #{ audie\t\"perf\t\" }).text",
        "times as likely",
    );
    terminal.ask("read_table(\"my\t\")", "4242");
    terminal.ask(":sce\tblack c\t", "called black currant");
    terminal.close();
}

#[test]
fn commands_need_no_quotes_and_a_saved_session_runs_as_a_script() {
    let user = User::new();
    user.write("tools.rhai", "fn twice(x) { 2 * x }");
    let inputs = r#"
        :smell CC/C=C\CCO
        ans.top // the note
        nope
        import "tools" as tools;
        fn f(x) { 7 }
        let early = f(1)
        fn f(x) { x + 1 } let a = 13; f(a + early);
        tools::twice(ans)
        :why ethyl butyrate apple
        :save mine.rhai
        :save mine.rhai"#;
    let run = user.pipe(inputs, &[]);
    for expected in [
        "(Z)-3-hexenol",
        "\ngreen\n21\n42\n",
        "apple for ethyl butyrate",
    ] {
        assert_says(&run.out, expected);
    }
    assert_eq!(run.err.matches("error").count(), 1, "{}", run.err);
    assert_eq!(user.run(&["run", "mine.rhai"]).ok(), run.out);

    let run = user.pipe(":load tools.rhai\nlet m = mol(\"citral\")\n:time twice(4)\n:vars\n:save mine.rhai\n:smel x", &[]);
    for expected in ["8\nTook 0.", "Molecule  citral", "twice(x)"] {
        assert_says(&run.out, expected);
    }
    assert_says(&run.err, "mine.rhai exists");
    assert_says(&run.err, "did you mean \"smell\"");
}

#[test]
fn a_wide_table_shows_the_columns_that_fit_and_says_so() {
    let user = User::new();
    let mut terminal = Terminal::open(&user);
    terminal.ask(
        r#"model("scent").predict(["citral", "vanillin"]).drop("rose")"#,
        "columns in all",
    );
    terminal.close();
}
