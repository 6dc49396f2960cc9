//! Prints the tables of `docs/performance.md`, each row as soon as it is measured.

use crate::timing::{Measurement, is_trial};

/// The rows that the command line asks for.
pub struct Report {
    filters: Vec<String>,
    title: String,
    /// The head of the current table, until its first row is printed.
    head: Option<String>,
}

impl Report {
    /// A row runs if each argument is part of its title, its work or its baseline.
    #[must_use]
    pub fn from_args() -> Self {
        let arguments = std::env::args().skip(1);
        let filters = arguments.filter(|argument| !argument.starts_with("--"));
        Self {
            filters: filters.map(|filter| filter.to_lowercase()).collect(),
            title: String::new(),
            head: None,
        }
    }

    /// Whether the rows run only for their checks.
    #[must_use]
    pub fn is_trial(&self) -> bool {
        is_trial()
    }

    /// Starts a table.
    pub fn table(&mut self, title: &str, columns: &[&str]) {
        let names = columns.join(" | ");
        let rule = "---|".repeat(columns.len());
        self.head = Some(format!(
            "\n### {title}\n\n| work | against | {names} |\n|---|---|{rule}"
        ));
        title.clone_into(&mut self.title);
    }

    /// Adds a row with a cell for each of `columns`.
    pub fn row<C>(
        &mut self,
        work: &str,
        against: &str,
        columns: impl IntoIterator<Item = C>,
        measure: impl FnMut(C) -> Measurement,
    ) {
        let text = format!("{} {work} {against}", self.title).to_lowercase();
        if !self.filters.iter().all(|filter| text.contains(filter)) {
            return;
        }
        if let Some(head) = self.head.take() {
            println!("{head}");
        }
        // The later columns run the same code, on more data or other data.
        let count = if is_trial() { 1 } else { usize::MAX };
        let cells = columns.into_iter().take(count).map(measure);
        let cells: Vec<String> = cells.map(|cell| cell.to_string()).collect();
        println!("| {work} | {against} | {} |", cells.join(" | "));
    }

    /// Adds a row to a table of one column.
    pub fn single(&mut self, work: &str, against: &str, mut measure: impl FnMut() -> Measurement) {
        self.row(work, against, [()], |()| measure());
    }
}
