//! A [`Model`] to a [`Plan`]. This is the only stage that knows statecharts.

pub mod candidates;
mod changes;
pub mod handles;
mod operations;
mod transitions;

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::entry_set::EntrySet;
use crate::layout::StorageLayout;
use crate::mistake::Mistakes;
use crate::model::{Model, Refutability};
use crate::plan::Plan;
use crate::transition::{Trigger, Trust};
use crate::tree::ROOT;

/// `None` if the table is past a limit.
pub fn model(model: Model, mistakes: &mut Mistakes) -> Option<Plan> {
    let table = transitions::spell_out(&model, mistakes)?;
    let routes = changes::routes(&model, &table);
    let choose = |refutability: &_, trusted| {
        Rc::new(candidates::choose(
            &model,
            &table,
            &routes,
            Trust {
                refutability,
                trusted,
            },
        ))
    };

    let mut refutability = model.patterns.map(|pattern| pattern.refutability);
    let mut presumed = choose(&refutability, Refutability::Unknown);
    let mut fallthroughs = Vec::new();
    // A rule behind a pattern of unknown kind is the user's word that the pattern can fail.
    while let Some(patterns) =
        candidates::shadowing_patterns(&model, &table, &presumed, &refutability, &mut fallthroughs)
    {
        for pattern in &patterns {
            refutability[pattern] = Refutability::Refutable;
        }
        presumed = choose(&refutability, Refutability::Unknown);
    }
    let trusting = |trusted: Refutability| {
        let differs = refutability
            .iter()
            .any(|&kind| trusted < kind && kind <= Refutability::Unknown);
        if differs {
            choose(&refutability, trusted)
        } else {
            Rc::clone(&presumed)
        }
    };
    let dispatch = trusting(Refutability::Irrefutable);
    let payload_sharers =
        candidates::payload_sharers(&model, &table, &trusting(Refutability::Binding));

    let finals = operations::finals(&model, &table);
    let awaited = table.triggers.iter().filter_map(|trigger| match *trigger {
        Trigger::Done(state) => Some(state),
        _ => None,
    });
    let deferring = table
        .transitions
        .with_ids()
        .filter(|(id, it)| it.defers() && !dispatch.live[*id].is_empty());
    // An unknown event may stand as `always`, in a table that has no events.
    let deferrable = deferring.filter_map(|(_, it)| match table.triggers[it.trigger] {
        Trigger::Event(event) => Some(event),
        _ => None,
    });
    let layout = StorageLayout::new(
        &model,
        &table.timers,
        &awaited.collect(),
        deferrable.collect(),
    );
    let work = operations::state_work(&model, &table, &layout, &finals);
    let lowering = operations::Lowering {
        model: &model,
        layout: &layout,
        work: &work,
    };
    let mut restorations = BTreeMap::new();
    for &history in &layout.histories {
        restorations.insert(history, lowering.restoration(history));
    }
    Some(Plan {
        operations: table
            .transitions
            .with_ids()
            .map(|(id, transition)| lowering.transition(transition, &dispatch.live[id]))
            .collect(),
        restorations,
        start: Rc::new(EntrySet::new(&model, ROOT, &[])),
        model,
        table,
        refutability,
        dispatch,
        presumed,
        fallthroughs,
        payload_sharers,
        routes,
        layout,
        work,
        finals,
    })
}
