//! The text of a Rust file, as rustc sees it.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use state_machine_cli::limits;

#[derive(Debug)]
pub struct SourceFile {
    /// As it is shown: from the current folder, where it lies in that.
    pub name: String,
    pub text: String,
}

/// Some bytes of a file.
#[derive(Clone, Debug)]
pub struct Location {
    pub file: Arc<SourceFile>,
    pub bytes: Range<usize>,
}

impl SourceFile {
    pub fn read(path: &Path) -> Result<Self> {
        let name = shown(path).display().to_string();
        let text = read_text(path).with_context(|| format!("cannot read {name}"))?;
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        Ok(Self { name, text })
    }
}

impl Location {
    /// Counted from 1.
    pub fn line(&self) -> usize {
        self.file.text[..self.bytes.start].matches('\n').count() + 1
    }

    /// `src/guard.rs:12`
    pub fn short(&self) -> String {
        format!("{}:{}", self.file.name, self.line())
    }
}

fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let mut file = File::open(path)?.take(limits::SOURCE_BYTES + 1);
    let length = file.read_to_end(&mut bytes)?;
    ensure!(
        length as u64 <= limits::SOURCE_BYTES,
        "it is larger than {} MiB",
        limits::SOURCE_BYTES >> 20
    );
    String::from_utf8(bytes).context("it is not UTF-8, as Rust has to be")
}

fn shown(path: &Path) -> PathBuf {
    let here = std::env::current_dir();
    let relative = here.ok().and_then(|here| path.strip_prefix(here).ok());
    relative.unwrap_or(path).to_owned()
}
