//! Collecting that is quick to build.
//!
//! Every user's clean build pays for this crate, unoptimised. Most of that time goes on std's generic
//! code, of which rustc makes a copy for each closure and item type. `collect` is the largest, above
//! all into a tree, and its tuning gains nothing until it is optimised. The sorts are large too, so
//! this crate uses `sort_by_cached_key`, where one sort serves each type of key.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;

pub trait Collect: Iterator + Sized {
    fn collect_vec(self) -> Vec<Self::Item> {
        let mut list = Vec::new();
        for item in self {
            list.push(item);
        }
        list
    }

    fn collect_set(self) -> BTreeSet<Self::Item>
    where
        Self::Item: Ord,
    {
        let mut set = BTreeSet::new();
        for item in self {
            set.insert(item);
        }
        set
    }

    fn collect_tokens(self) -> TokenStream
    where
        TokenStream: FromIterator<Self::Item>,
    {
        TokenStream::from_iter(self.collect_vec())
    }
}

impl<I: Iterator> Collect for I {}
