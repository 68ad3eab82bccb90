//! From a file's bytes to its text, or to a workbook.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::rc::Rc;

use encoding_rs::{UTF_8, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::refusal;

/// The start of a file, from which its encoding and its layout are judged.
pub(super) const SAMPLE: u64 = 1 << 20;
/// Real tables shrink 5 to 50 times. One that unpacks to more than this many times its size is refused...
const MAX_RATIO: u64 = 250;
/// ...once it has unpacked to this many bytes.
const ANY_RATIO: u64 = 32 << 20;
const MAX_WORKBOOK: u64 = 200 << 20;
/// What a gzip file starts with.
const GZIP: [u8; 2] = [0x1f, 0x8b];

/// How many bytes of a file have been read.
#[derive(Clone, Debug)]
pub struct Gauge {
    read: Rc<Cell<u64>>,
    told: u64,
    /// How many there are, unless it is a pipe.
    pub size: Option<u64>,
}

impl Gauge {
    pub(super) fn new(size: Option<u64>) -> Self {
        Self {
            read: Rc::default(),
            told: 0,
            size,
        }
    }

    /// The bytes that were read since this was last asked.
    pub fn progress(&mut self) -> usize {
        (self.read() - std::mem::replace(&mut self.told, self.read.get())) as usize
    }

    /// How many times as large as its part so far the file is, at the least. Later rows may be longer
    /// than the first, so a fifth is taken off.
    pub(super) fn least_scale(&self) -> f64 {
        let ratio = self
            .size
            .map_or(1.0, |size| size as f64 / self.read().max(1) as f64);
        (0.8 * ratio).max(1.0)
    }

    fn read(&self) -> u64 {
        self.read.get()
    }
}

/// A reader that lets a closure see, change, shorten or refuse each piece.
struct Through<R, F>(R, F);

impl<R: Read, F: FnMut(&mut [u8]) -> io::Result<usize>> Read for Through<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.0.read(buffer)?;
            let kept = (self.1)(&mut buffer[..length])?;
            if kept > 0 || length == 0 {
                return Ok(kept);
            }
        }
    }
}

pub(super) struct Text {
    /// Its first whole lines.
    pub start: String,
    /// All of it, in UTF-8 and with every line ended by LF.
    pub whole: Box<dyn BufRead>,
}

pub(super) enum Content {
    Text(Text),
    Workbook(Vec<u8>),
}

/// The first `count` bytes, and all the bytes.
fn peek(mut bytes: impl Read + 'static, count: u64) -> io::Result<(Vec<u8>, Box<dyn Read>)> {
    let mut start = Vec::new();
    bytes.by_ref().take(count).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(bytes))))
}

/// The same text with LF for each CRLF and each CR.
pub(super) fn unified(text: impl Read) -> impl Read {
    let mut last = 0;
    Through(text, move |piece: &mut [u8]| {
        if last != b'\r' && !piece.contains(&b'\r') {
            return Ok(piece.len());
        }
        let mut kept = 0;
        for place in 0..piece.len() {
            let byte = piece[place];
            piece[kept] = if byte == b'\r' { b'\n' } else { byte };
            kept += usize::from((last, byte) != (b'\r', b'\n'));
            last = byte;
        }
        Ok(kept)
    })
}

fn unpacked(bytes: impl Read + 'static, packed: Gauge) -> impl Read {
    let mut total = 0;
    Through(MultiGzDecoder::new(bytes), move |piece: &mut [u8]| {
        total += piece.len() as u64;
        if total > ANY_RATIO.max(MAX_RATIO * packed.read()) {
            return Err(refusal(format!(
                "it unpacks to more than {MAX_RATIO} times its size, which is the limit"
            )));
        }
        Ok(piece.len())
    })
}

fn counted<R: Read>(bytes: R, gauge: &Gauge) -> impl Read + use<R> {
    let count = gauge.read.clone();
    Through(bytes, move |piece: &mut [u8]| {
        count.set(count.get() + piece.len() as u64);
        Ok(piece.len())
    })
}

/// Refuses a gzip whose start unpacks too far, before minutes are spent on its first rows.
pub(super) fn check_ratio(bytes: impl Read + 'static) -> io::Result<()> {
    let gauge = Gauge::new(None);
    let (start, bytes) = peek(counted(bytes, &gauge), 2)?;
    if start == GZIP {
        io::copy(
            &mut unpacked(bytes, gauge).take(2 * ANY_RATIO),
            &mut io::sink(),
        )?;
    }
    Ok(())
}

pub(super) fn content(bytes: impl Read + 'static, gauge: &Gauge) -> io::Result<Content> {
    let (start, bytes) = match peek(counted(bytes, gauge), 2)? {
        (start, bytes) if start == GZIP => peek(unpacked(bytes, gauge.clone()), SAMPLE)?,
        (_, bytes) => peek(bytes, SAMPLE)?,
    };
    if start.starts_with(b"PK\x03\x04") {
        let (workbook, _) = peek(bytes, MAX_WORKBOOK)?;
        return match workbook.len() as u64 {
            MAX_WORKBOOK => Err(refusal(
                "it is past the limit of 200 MB for a workbook; save it as CSV",
            )),
            _ => Ok(Content::Workbook(workbook)),
        };
    }
    // A sample may end in the middle of a character, which is an error without a length.
    let is_utf8 = !str::from_utf8(&start).is_err_and(|error| error.error_len().is_some());
    let text = DecodeReaderBytesBuilder::new()
        .encoding(Some(if is_utf8 { UTF_8 } else { WINDOWS_1252 }))
        .bom_override(true)
        .strip_bom(true)
        .build(bytes);
    let (mut start, whole) = peek(unified(text), SAMPLE)?;
    if start.contains(&0) {
        return Err(refusal(
            "it is neither text nor an xlsx workbook; save it as CSV or xlsx",
        ));
    } else if start.len() as u64 == SAMPLE {
        start.truncate(
            start
                .iter()
                .rposition(|&byte| byte == b'\n')
                .unwrap_or(start.len()),
        );
    }
    Ok(Content::Text(Text {
        start: String::from_utf8_lossy(&start).into_owned(),
        whole: Box::new(BufReader::new(whole)),
    }))
}
