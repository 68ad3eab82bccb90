//! Standard output.

use std::io::{self, ErrorKind, IsTerminal, Write};

use crate::script::{Console, Format};
use crate::table::{Table, csv};
use crate::view::terminal::{Layout, printable};
use crate::view::{Block, markdown};

/// Standard output. The process ends when it can no longer be written to.
#[derive(Clone, Copy, Debug)]
pub struct Stdout;

impl Stdout {
    pub fn blocks(self, blocks: &[Block]) {
        self.write(&(self.layout().render(blocks) + "\n"));
    }

    pub fn table(self, table: &Table, format: Format) {
        match format {
            Format::Table => self.blocks(&[Block::Table(table.clone())]),
            Format::Markdown => {
                self.write(&(markdown::render(&[Block::Table(table.clone())]) + "\n"))
            }
            Format::Csv => self.write_data(&csv::write(table)),
            Format::Json => self.write_data(&format!("{:#}\n", serde_json::json!(table))),
        }
    }
}

impl Console for Stdout {
    fn layout(&self) -> Layout {
        Layout::of_stdout()
    }

    fn write(&self, text: &str) {
        let mut stdout = io::stdout().lock();
        match stdout
            .write_all(text.as_bytes())
            .and_then(|()| stdout.flush())
        {
            Ok(()) => {}
            // The reader, such as `head`, has all that it wants.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => std::process::exit(0),
            Err(error) => {
                write!(
                    io::stderr(),
                    "{}",
                    super::error_line(&format!("cannot write the output: {error}"))
                )
                .ok();
                std::process::exit(1);
            }
        }
    }

    fn write_data(&self, text: &str) {
        self.write(&if io::stdout().is_terminal() {
            printable(text)
        } else {
            text.into()
        });
    }
}
