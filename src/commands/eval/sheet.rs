//! Reads `text,label` rows from a CSV file, as spreadsheets save it.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use csv::{ReaderBuilder, StringRecord, Trim};

/// Far more than the router gets through in an hour.
const MAX_BYTES: u64 = 64 << 20;

/// A message, and what it means.
pub struct Sample {
    pub line: u64,
    pub text: String,
    pub label: String,
}

/// The rows below the header. Rows above it, empty rows and other columns are passed over.
pub fn read(path: &Path) -> anyhow::Result<Vec<Sample>> {
    let file = path.display();
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| std::io::copy(&mut std::io::Read::take(file, MAX_BYTES + 1), &mut bytes))
        .with_context(|| format!("cannot read {file}"))?;
    ensure!(bytes.len() as u64 <= MAX_BYTES, "{file} is over the limit of {} MiB", MAX_BYTES >> 20);
    let (content, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!malformed, "{file} is not UTF-8 text: save it as \"CSV UTF-8\"");

    for separator in *b",;\t|" {
        let mut records = ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .trim(Trim::All)
            .from_reader(content.as_bytes())
            .into_records();
        let Some(columns) = records.find_map(|record| Columns::of(&record.ok()?)) else { continue };
        let mut samples = Vec::new();
        for record in records {
            let record = record?;
            if record.iter().any(|cell| !cell.is_empty()) && Columns::of(&record).is_none() {
                let line = line_of(&record, &content);
                samples
                    .push(columns.read(&record, line).with_context(|| format!("{file}:{line}"))?);
            }
        }
        ensure!(!samples.is_empty(), "{file} has no rows below its header");
        return Ok(samples);
    }
    bail!("{file} needs a header row with the columns `text` and `label`")
}

/// The reader places a record before the line ends that lead up to it.
fn line_of(record: &StringRecord, content: &str) -> u64 {
    record.position().map_or(0, |position| {
        let ends = content.as_bytes()[position.byte() as usize..]
            .iter()
            .take_while(|b| b"\r\n".contains(b));
        position.line() + ends.filter(|byte| **byte == b'\n').count() as u64
    })
}

struct Columns {
    text: usize,
    label: usize,
    count: usize,
}

impl Columns {
    fn of(header: &StringRecord) -> Option<Self> {
        let find = |name| header.iter().position(|cell| cell.eq_ignore_ascii_case(name));
        Some(Self { text: find("text")?, label: find("label")?, count: header.len() })
    }

    fn read(&self, record: &StringRecord, line: u64) -> anyhow::Result<Sample> {
        ensure!(
            record.iter().skip(self.count).all(str::is_empty),
            "the row has more cells than the header: put a text that holds the separator in quotes"
        );
        let cell = |column| record.get(column).filter(|cell| !cell.is_empty()).map(String::from);
        Ok(Sample {
            line,
            text: cell(self.text).context("the row has no text")?,
            label: cell(self.label)
                .context("the row has no label: write `none` if nothing fits")?,
        })
    }
}
