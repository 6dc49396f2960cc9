//! Tables over the pairs of a state and an event, which save mispredicted branches.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::emitter::{Emitter, StartFlag};
use super::names::number;
use crate::index::{StateId, TriggerId};
use crate::lists::Collect;
use crate::syntax::Moment;
use crate::transition::Effect;
use crate::tree::{ROOT, ROOT_REGION, State};

/// A larger table would fall out of the cache, and swell the program.
const MOST_CELLS: usize = 1 << 17;

/// Up to here each cell is written as its state. A literal for each of more would be slow to compile.
const MOST_SPELT_CELLS: usize = 512;

#[derive(Clone, Copy)]
enum Answer {
    Ignored,
    Stayed,
    Changed,
}

impl Emitter<'_> {
    fn has_cells(&self) -> bool {
        let (model, tree) = (self.model, self.tree);
        (1..=MOST_CELLS).contains(&(tree.states().len() * model.events.len()))
            && model.is_as_written()
            && !tree.has_regions()
    }

    /// Binds `__from`, and the `__event_column` and `__cell` of `event`.
    fn find_cell(&self) -> TokenStream {
        let events = number(self.model.events.len());
        quote! {
            let __from = __sm::id(&*machine);
            let __event_column = __column(&event);
            let __cell = __from as usize * #events + __event_column;
        }
    }

    /// Returns early where the table ignores the event: one test, where the `match` makes two.
    pub fn ignored_event_filter(&self) -> Option<TokenStream> {
        if !self.has_cells() {
            return None;
        }
        let events = self.model.events.len();
        let mut has_rule = vec![0; self.tree.states().len() * events];
        for event in 0..events {
            for leaves in self
                .plan
                .tried(TriggerId(event))
                .flat_map(|id| self.plan.dispatch.live[id].ranges())
            {
                let mut row = leaves.start.0.saturating_sub(1);
                while row < leaves.end.0 - 1 {
                    has_rule[row * events + event] = 1;
                    row += 1;
                }
            }
        }
        // Where few events are ignored, the test costs more than it saves.
        let leaves = self.tree.leaves_in(ROOT);
        let rows = leaves
            .iter()
            .map(|leaf| &has_rule[(leaf.0 - 1) * events..][..events]);
        if 4 * rows.flatten().filter(|&&it| it == 0).count() < leaves.len() * events {
            return None;
        }
        let find_cell = self.find_cell();
        let has_rule = Literal::byte_string(&has_rule);
        Some(quote!(#find_cell if #has_rule[__cell] == 0 { return __sm::Report::nothing(); }))
    }

    fn runs_no_code(&self) -> bool {
        let Self {
            plan, model, tree, ..
        } = *self;
        let mut ids = model.events.ids().flat_map(|event| plan.on_event(event));
        self.has_cells()
            && !tree.nodes.iter().any(State::has_data)
            && plan.work.below(Moment::Enter, ROOT).is_none()
            && plan.table.timers.is_empty()
            && model.clocks.is_empty()
            && plan.layout.group_data.is_empty()
            && self.start_flag == StartFlag::Needless
            && ids.all(|&id| self.is_bare(id) && plan.transition(id).payload.is_none())
    }

    /// The body of `on_event`, if a table can be it.
    pub fn lookup(&self) -> Option<TokenStream> {
        if !self.runs_no_code() {
            return None;
        }
        let (model, tree) = (self.model, self.tree);
        let events = model.events.len();
        let mut cells: Vec<(usize, Answer)> = tree
            .states()
            .flat_map(|state| vec![(state.0 - 1, Answer::Ignored); events])
            .collect_vec();
        for event in 0..events {
            for id in self.plan.tried(TriggerId(event)) {
                let next = match &self.plan.transition(id).effect {
                    Effect::Go(entry_set) => Some(entry_set.variant(tree).state.0 - 1),
                    _ => None,
                };
                for leaf in tree.leaves_of(&self.plan.dispatch.live[id]) {
                    cells[(leaf.0 - 1) * events + event] =
                        next.map_or((leaf.0 - 1, Answer::Stayed), |next| (next, Answer::Changed));
                }
            }
        }
        let answers = cells.iter().map(|&(_, answer)| answer as u8).collect_vec();
        let answers = Literal::byte_string(&answers);
        let nexts = cells.iter().map(|&(next, _)| next).collect_vec();
        let next = self.next_state(&nexts);
        let runtime = &self.names.runtime;
        let state = &self.names.enums[ROOT_REGION];
        let find_cell = self.find_cell();
        let firing = number(self.bare_firing(TriggerId(0)));
        let [stayed, changed] =
            [Answer::Stayed, Answer::Changed].map(|answer| number(answer as usize));
        Some(quote! {
            #find_cell
            queue.firing = #firing + __event_column as u32;
            // To store the same state again saves a branch, but the game's `Drop` would see it.
            if !::core::mem::needs_drop::<#state>() || #answers[__cell] == #changed {
                machine.state = ::core::clone::Clone::clone(#next);
            }
            match #answers[__cell] {
                #changed => #runtime::Outcome::Changed { from: __from, to: __id_0(&machine.state) },
                #stayed => #runtime::Outcome::Stayed,
                _ => #runtime::Outcome::Ignored,
            }
        })
    }

    /// A reference to the state that `__cell` leads to. `nexts` has its position for each cell.
    fn next_state(&self, nexts: &[usize]) -> TokenStream {
        let tree = self.tree;
        let listed = |positions: Vec<usize>, index: TokenStream| {
            // The rows of groups, and those past the last state, are never read.
            let states = positions.iter().map(|&position| {
                let state = Some(StateId(position + 1)).filter(|it| it.0 < tree.nodes.len());
                self.variant(tree.leaves_in(state.unwrap_or(ROOT))[0])
            });
            let state = &self.names.enums[ROOT_REGION];
            let length = number(positions.len());
            quote!({ const __STATES: &[#state; #length] = &[#(#states),*]; &__STATES[#index] })
        };
        if nexts.len() <= MOST_SPELT_CELLS {
            return listed(nexts.to_vec(), quote!(__cell));
        }
        let bytes = |byte: usize| {
            let bytes = nexts.iter().map(|next| next.to_le_bytes()[byte]);
            Literal::byte_string(&bytes.collect_vec())
        };
        let low = bytes(0);
        let next = if tree.states().len() <= 256 {
            quote!(#low[__cell])
        } else {
            let high = bytes(1);
            quote!(u16::from_le_bytes([#low[__cell], #high[__cell]]))
        };
        // A `match` on the index would test its range, and the optimiser makes that test a branch.
        // Never one, since clippy denies `% 1`.
        let length = tree.states().len().next_power_of_two().max(2);
        let modulus = number(length);
        listed((0..length).collect_vec(), quote!(#next as usize % #modulus))
    }
}
