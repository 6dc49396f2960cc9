//! The table as data, for tools, and as Markdown, for the machine's rustdoc.

use std::fmt::Write;

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::emitter::Emitter;
use super::names::number;
use crate::lists::Collect;
use crate::outline::{Entry, Kind, Outline, Rule, Target};
use crate::packing::PackedRules;

fn targets(targets: &[Target]) -> TokenStream {
    let rows = targets.iter().map(|target| {
        let index = number(target.state);
        match target.entry {
            Entry::Direct => quote!((#index, Direct)),
            Entry::History => quote!((#index, History)),
            Entry::DeepHistory => quote!((#index, DeepHistory)),
            Entry::Resume => quote!((#index, Resume)),
        }
    });
    quote!(&[#(#rows),*])
}

fn rules(rules: Option<&[Rule]>) -> TokenStream {
    let Some(PackedRules { rows, links, text }) = rules.map(PackedRules::new) else {
        return quote!(::core::option::Option::None);
    };
    let [rows, links] = [rows, links].map(|bytes| Literal::byte_string(&bytes));
    quote!(::core::option::Option::Some(Rules { rows: #rows, links: #links, text: #text }))
}

impl Emitter<'_> {
    pub fn description(&self) -> TokenStream {
        let (model, tree) = (self.model, self.tree);
        let outline = Outline::new(model);
        let states = tree.states().zip(&outline.states).map(|(state, outlined)| {
            let node = &tree[state];
            let kind = match node.kind {
                Kind::Leaf => quote!(Leaf),
                Kind::Final => quote!(Final),
                Kind::Group => quote!(Group),
                Kind::Parallel => quote!(Parallel),
            };
            let parent = number(node.parent.0.checked_sub(1).unwrap_or(u16::MAX.into()));
            let (name, end, region, initial) = (
                &node.name,
                number(node.end.0 - 1),
                number(node.region.0),
                targets(&outlined.initial),
            );
            quote!(StateRow(#name, #kind, #parent, #end, #region, #initial))
        });
        let rules = rules(outline.rules.as_deref());
        let (name, initial, allows_self) = (
            &outline.name,
            targets(&outline.initial),
            model.header.allows_self_transitions,
        );
        let chart = quote!({ use __sm::rows::*; chart(#name, &[#(#states),*], #initial, #rules, #allows_self) });
        let inner = tree.holders().map(|holder| {
            let index = number(holder.0 - 1);
            let held = self.held_type(holder);
            quote!((#index, &#held::HELD_CHART))
        });
        let inner = inner.collect_vec();
        if inner.is_empty() {
            return chart;
        }
        quote!(__sm::rows::holding(#chart, &[#(#inner),*]))
    }

    pub fn table_docs(&self) -> String {
        let (model, tree) = (self.model, self.tree);
        let initial = tree.names(
            self.plan
                .start
                .entered()
                .filter(|&state| tree[state].is_leaf()),
        );
        let mut docs = format!(
            "\n# Transitions\n\nIt starts in {}.",
            crate::words::listed(initial, "and")
        );
        if model.is_open {
            return docs + " Every change of state is permitted.";
        }
        docs.push_str(" The first rule that matches wins.\n\n| from | on | if | to | do |\n|---|---|---|---|---|\n");
        for rule in model.rules.iter() {
            for text in [
                &model.sources_text(rule),
                &rule.causes_text(),
                rule.guard_text(),
                &rule.effect_text(),
                &rule.body.text,
            ] {
                // Writing to a string cannot fail.
                let _ = write!(docs, "| {} ", code_cell(text));
            }
            docs.push_str("|\n");
        }
        docs
    }
}

/// Text that stays text in a cell of a Markdown table.
fn code_cell(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    if !text.contains(['`', '|', '\n', '\r']) {
        return format!("`{text}`");
    }
    let mut fence = String::from("`");
    while text.contains(&fence) {
        fence.push('`');
    }
    format!(
        "{fence} {} {fence}",
        text.replace('|', "\\|").replace(['\n', '\r'], " ")
    )
}
