//! Writing to a terminal, a file or a pipe that may close at any time.

use std::io::{self, BufWriter, ErrorKind, Write};

use linesman_formats::escape::is_terminal_command;
pub(crate) use linesman_formats::escape::plain;
use linesman_schema::{Error, ErrorCode, Result};
use serde::Serialize;

use crate::arguments::Format;

/// `text` writes every format but JSON. Its styles are dropped unless the output is a terminal.
pub(crate) fn print(
    format: Format,
    result: &impl Serialize,
    text: impl FnOnce() -> String,
) -> Result<()> {
    match format {
        Format::Json => print_json(result),
        _ if anstream::AutoStream::choice(&io::stdout()) == anstream::ColorChoice::Never => {
            // One write, where the stream would make one for each span between styles.
            write(io::stdout(), &anstream::adapter::strip_str(&text()).to_string())
        }
        _ => write(anstream::stdout(), &text()),
    }
}

/// Streams it, since the failures of a large run would not fit in memory twice more.
pub(crate) fn print_json(result: &impl Serialize) -> Result<()> {
    let mut stream = Escaping(BufWriter::new(io::stdout().lock()));
    let written = serde_json::to_writer_pretty(&mut stream, result).map_err(io::Error::from);
    finished(written.and_then(|()| stream.write_all(b"\n")).and_then(|()| stream.flush()))
}

/// JSON itself escapes only the ASCII controls. Every write must be of whole characters.
struct Escaping<W>(W);

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, json: &[u8]) -> io::Result<usize> {
        let needs_escape = |character| character != '\n' && is_terminal_command(character);
        // A CI runner would obey `##[` even inside a string.
        let text = str::from_utf8(json).map_err(io::Error::other)?.replace("##[", "#\\u0023[");
        for piece in text.split_inclusive(needs_escape) {
            self.0.write_all(piece.trim_end_matches(needs_escape).as_bytes())?;
            if let Some(last) = piece.chars().next_back().filter(|&it| needs_escape(it)) {
                write!(self.0, "\\u{:04x}", u32::from(last))?;
            }
        }
        Ok(json.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub(crate) fn print_error(text: &str) {
    // There is nowhere left to report a failure to.
    _ = write(anstream::stderr(), text);
}

fn write(mut stream: impl Write, text: &str) -> Result<()> {
    finished(stream.write_all(text.as_bytes()).and_then(|()| stream.flush()))
}

/// A reader that has seen enough, such as `head`, is no failure.
fn finished(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::new(ErrorCode::Unwritable, format!("Cannot print the result: {error}.")))
        }
        _ => Ok(()),
    }
}

pub(crate) fn plain_lines(text: &str) -> String {
    text.lines().map(|line| plain(line) + "\n").collect()
}
