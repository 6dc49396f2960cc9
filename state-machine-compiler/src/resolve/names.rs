//! Looks up the names of one kind.

use std::collections::HashMap;

use proc_macro2::Ident;

use crate::lists::Collect;
use crate::words::{listed, nearest};

#[derive(Clone, Copy, Debug)]
pub enum Found<T> {
    Exact(T),
    Guess(T),
    Nothing,
}

impl<T> Found<T> {
    pub fn exact(self) -> Option<T> {
        match self {
            Self::Exact(found) => Some(found),
            Self::Guess(_) | Self::Nothing => None,
        }
    }

    pub fn best(self) -> Option<T> {
        match self {
            Self::Exact(found) | Self::Guess(found) => Some(found),
            Self::Nothing => None,
        }
    }
}

#[derive(Debug)]
pub struct Names<T> {
    /// The section that declares them.
    section: &'static str,
    /// The words of the language that can stand where these names do.
    keywords: &'static [&'static str],
    in_order: Vec<String>,
    ids: HashMap<String, T>,
}

impl<T: Copy> Names<T> {
    pub fn new<'a>(
        section: &'static str,
        keywords: &'static [&'static str],
        names: impl Iterator<Item = (T, &'a Ident)>,
    ) -> Self {
        let names = names.map(|(id, name)| (unraw(name), id)).collect_vec();
        let in_order = names.iter().map(|(name, _)| name.clone()).collect_vec();
        Self {
            section,
            keywords,
            in_order,
            ids: names.into_iter().collect(),
        }
    }

    pub fn find(&self, name: &Ident) -> Option<T> {
        self.get(&unraw(name))
    }

    pub fn get(&self, name: &str) -> Option<T> {
        self.ids.get(name).copied()
    }

    /// For an unknown name: the one that it resembles, if `may_search`, and what to do.
    pub fn guess(&self, name: &Ident, may_search: bool) -> (Option<T>, String) {
        let Self {
            section,
            keywords,
            in_order,
            ..
        } = self;
        let word = unraw(name);
        let known = may_search
            .then(|| nearest(&word, in_order.iter().map(String::as_str)))
            .flatten();
        let known = known.map(|position| in_order[position].as_str());
        let keyword = nearest(&word, keywords.iter().copied()).map(|position| keywords[position]);
        let help = match known.or(keyword) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None if in_order.is_empty() && *section == "vars" => {
                format!("declare it: `vars {{ {word}: u8 = 0 in 0..=9 }}`")
            }
            None if in_order.is_empty() => format!("declare it: `{section} {{ {word} }}`"),
            None => format!("add it to `{section}`, or use {}", listed(in_order, "or")),
        };
        (known.and_then(|known| self.get(known)), help)
    }
}

pub fn unraw(name: &Ident) -> String {
    let name = name.to_string();
    name.strip_prefix("r#").map(str::to_owned).unwrap_or(name)
}
