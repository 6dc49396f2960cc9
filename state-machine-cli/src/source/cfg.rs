//! Stands in for rustc where a table asks about a `cfg`.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Result, bail};
use cargo_platform::{Cfg, CfgExpr};
use state_machine_cli::words::quoted;

/// A package's `[features]`.
pub type FeatureTable = BTreeMap<String, Vec<String>>;

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "What a table's `#[cfg]` sees")]
pub struct CfgOptions {
    /// Turn these features on
    #[arg(short = 'F', long, value_delimiter = ',')]
    features: Vec<String>,
    /// Leave the package's default features off
    #[arg(long)]
    no_default_features: bool,
    /// Set a flag as rustc's `--cfg` does: `test`, or `key="value"`
    #[arg(long, value_name = "SPEC")]
    cfg: Vec<Cfg>,
}

/// The flags that are set for one package.
#[derive(Debug)]
pub struct Flags(Vec<Cfg>);

impl CfgOptions {
    pub fn flags(&self, table: &FeatureTable) -> Flags {
        let has_default = !self.no_default_features && table.contains_key("default");
        let mut waiting: Vec<&str> = self.features().collect();
        waiting.extend(has_default.then_some("default"));
        let mut enabled = BTreeSet::new();
        while let Some(feature) = waiting.pop() {
            if enabled.insert(feature) {
                // `serde/std` also turns on a feature `serde`, if the package has one.
                let implied = table.get(feature).into_iter().flatten();
                let names = implied.filter_map(|it| it.split('/').next());
                waiting.extend(names.filter(|name| table.contains_key(*name)));
            }
        }
        let features = enabled.iter().map(|name| format!("feature = \"{name}\""));
        let features = features.filter_map(|flag| flag.parse().ok());
        Flags(features.chain(self.cfg.iter().cloned()).collect())
    }

    /// A misspelt feature would otherwise check the table without it, and say nothing.
    pub fn ensure_features_exist(&self, tables: &[&FeatureTable]) -> Result<()> {
        let known: BTreeSet<&String> = tables.iter().flat_map(|table| table.keys()).collect();
        match self
            .features()
            .find(|it| !known.iter().any(|known| known == it))
        {
            Some(unknown) if known.is_empty() => {
                bail!("there is no feature `{unknown}`: the package has none")
            }
            Some(unknown) => bail!("there is no feature `{unknown}`, only {}", quoted(known)),
            None => Ok(()),
        }
    }

    fn features(&self) -> impl Iterator<Item = &str> {
        self.features
            .iter()
            .flat_map(|list| list.split_whitespace())
    }
}

impl Flags {
    pub fn holds(&self, predicate: &CfgExpr) -> bool {
        predicate.matches(&[&self.0[..], &HOST_FLAGS].concat())
    }
}

/// Those of a debug build for this computer. Without a rustc to ask, none is set.
static HOST_FLAGS: LazyLock<Vec<Cfg>> = LazyLock::new(|| {
    let rustc = std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    let output = Command::new(rustc).args(["--print", "cfg"]).output();
    let printed = output.map(|output| output.stdout).unwrap_or_default();
    let printed = String::from_utf8_lossy(&printed);
    printed.lines().filter_map(|it| it.parse().ok()).collect()
});
