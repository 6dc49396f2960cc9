//! A designer's table as an asset.

use std::ops::Deref;
use std::sync::Arc;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use state_machine::{Table, limits};

use crate::definition::Shared;
use crate::files::{self, Fault, Syntax};

/// A [`Table`], from code or from a `.json`, `.ron` or `.toml` file of up to
/// [`limits::FILE_BYTES`].
#[derive(Asset, TypePath, Clone, Debug)]
pub struct TableAsset(Arc<Table>);

impl From<Table> for TableAsset {
    fn from(table: Table) -> Self {
        Self(Arc::new(table))
    }
}

impl Deref for TableAsset {
    type Target = Table;

    fn deref(&self) -> &Table {
        &self.0
    }
}

impl Shared for TableAsset {
    fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(TypePath)]
pub(super) struct TableLoader;

impl AssetLoader for TableLoader {
    type Asset = TableAsset;
    type Settings = ();
    type Error = Fault;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<TableAsset, Fault> {
        let syntax = Syntax::of(context.path())?;
        let bytes = files::read(reader, limits::FILE_BYTES).await?;
        // Names the file in the warnings that loading logs.
        let _span = warn_span!("table", path = %context.path()).entered();
        let table = Table::parse(bytes, |text| syntax.parse(text));
        Ok(table.map_err(|error| error.to_string())?.into())
    }

    fn extensions(&self) -> &[&str] {
        &["table.json", "table.ron", "table.toml"]
    }
}
