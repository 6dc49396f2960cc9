//! Which files a path stands for, and the tables in them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use cargo_metadata::{MetadataCommand, Package};
use state_machine_cli::stamp::Stamp;
use walkdir::{DirEntry, WalkDir};

use super::cfg::{CfgOptions, FeatureTable, Flags};
use super::scan::{ModuleFile, scan};
use super::table::Table;
use crate::diagnostic::Diagnostic;
use crate::source_file::SourceFile;

const MANIFEST: &str = "Cargo.toml";

#[derive(Debug, Default)]
pub struct Project {
    pub tables: Vec<Table>,
    /// About files and tables that cannot be read.
    pub diagnostics: Vec<Diagnostic>,
    /// Every path that was looked at, also in vain.
    stamps: Vec<Stamp>,
    seen: BTreeSet<PathBuf>,
}

impl Project {
    /// A package or workspace is read as rustc would, module by module. Any other folder is
    /// searched for Rust files.
    pub fn load(path: &Path, cfg: &CfgOptions) -> Result<Self> {
        let metadata = path.metadata();
        let metadata = metadata.with_context(|| format!("cannot read {}", path.display()))?;
        let mut project = Self::default();
        if path.ends_with(MANIFEST) {
            project.add_packages(path, cfg)?;
        } else if path.join(MANIFEST).is_file() {
            project.add_packages(&path.join(MANIFEST), cfg)?;
        } else {
            // A file is worth reading even where Cargo cannot read the package around it.
            let package = manifest_around(path).and_then(|it| packages(&it).ok()?.pop());
            let features = package.map(|package| package.features);
            if let Some(features) = &features {
                cfg.ensure_features_exist(&[features])?;
            }
            let flags = Arc::new(cfg.flags(&features.unwrap_or_default()));
            if metadata.is_dir() {
                project.add_folder(path, &flags)?;
            } else {
                project.add_file(&ModuleFile::root(path.to_owned()), &flags);
            }
        }
        Ok(project)
    }

    /// Whether a file has been saved, made or removed since it was loaded.
    pub fn is_stale(&self) -> bool {
        self.stamps.iter().any(Stamp::is_stale)
    }

    fn add_packages(&mut self, manifest: &Path, cfg: &CfgOptions) -> Result<()> {
        self.watch(manifest);
        let packages = packages(manifest)?;
        let features: Vec<&FeatureTable> = packages.iter().map(|it| &it.features).collect();
        cfg.ensure_features_exist(&features)?;
        for package in &packages {
            let flags = Arc::new(cfg.flags(&package.features));
            let roots = package.targets.iter().rev();
            let mut waiting: Vec<ModuleFile> = roots
                .map(|target| ModuleFile::root(target.src_path.clone().into()))
                .collect();
            while let Some(module) = waiting.pop() {
                if module.path.is_file() {
                    waiting.extend(self.add_file(&module, &flags).into_iter().rev());
                } else {
                    self.watch(&module.path);
                }
            }
        }
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path, flags: &Arc<Flags>) -> Result<()> {
        let is_source = |entry: &DirEntry| {
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            // Cargo leaves this tag in its `target` folder.
            entry.depth() == 0 || !(is_hidden || entry.path().join("CACHEDIR.TAG").exists())
        };
        let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(is_source) {
            let path = entry?.into_path();
            if path.is_dir() {
                self.watch(&path);
            } else if path.is_file() && path.extension().is_some_and(|it| it == "rs") {
                self.add_file(&ModuleFile::root(path), flags);
            }
        }
        Ok(())
    }

    /// Gives the files that it brings in.
    fn add_file(&mut self, module: &ModuleFile, flags: &Arc<Flags>) -> Vec<ModuleFile> {
        let path = &module.path;
        let identity = path.canonicalize().unwrap_or_else(|_| path.clone());
        if !self.seen.insert(identity) {
            return Vec::new();
        }
        self.watch(path);
        let contents = match SourceFile::read(path) {
            Ok(file) => scan(module, Arc::new(file)),
            Err(error) => {
                self.diagnostics
                    .push(Diagnostic::error(format!("{error:#}")));
                return Vec::new();
            }
        };
        let calls = contents.calls.into_iter();
        self.tables
            .extend(calls.map(|call| Table::new(call, Arc::clone(flags))));
        self.diagnostics.extend(contents.diagnostics);
        contents.modules
    }

    fn watch(&mut self, path: &Path) {
        self.stamps.push(Stamp::of(path));
    }
}

/// The nearest `Cargo.toml` at or above a path.
pub fn manifest_around(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let mut manifests = path.ancestors().map(|folder| folder.join(MANIFEST));
    manifests.find(|manifest| manifest.is_file())
}

/// The manifest's own package comes last. A workspace's root brings its members along.
fn packages(manifest: &Path) -> Result<Vec<Package>> {
    let metadata = MetadataCommand::new()
        .manifest_path(manifest)
        .no_deps()
        .exec();
    let metadata = metadata.map_err(|error| match error {
        cargo_metadata::Error::CargoMetadata { stderr } => {
            anyhow!("{}", stderr.trim().trim_start_matches("error: "))
        }
        error => error.into(),
    });
    let metadata = metadata.with_context(|| format!("Cargo cannot read {}", manifest.display()))?;
    let manifest = manifest.canonicalize()?;
    let is_own = |path: &Path| path.canonicalize().is_ok_and(|path| path == manifest);
    let is_root = is_own(metadata.workspace_root.join(MANIFEST).as_ref());
    let mut packages = metadata.packages;
    packages.retain(|package| is_root || is_own(package.manifest_path.as_ref()));
    packages.sort_by_key(|package| is_own(package.manifest_path.as_ref()));
    Ok(packages)
}
