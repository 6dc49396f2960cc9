//! Rules that can never fire, and rules that never stop.

use super::facts::Facts;
use crate::id_set::IdSet;
use crate::index::RuleId;
use crate::limits::ROUNDS_PER_STEP;
use crate::lower::candidates::Shadowed;
use crate::mistake::{Mistakes, ON_LINE, Subject};
use crate::model::Effect;

pub fn shadowed_rule(facts: &Facts, mistakes: &mut Mistakes) {
    let model = facts.model;
    let quoted = |rule: RuleId| format!("`{}`{ON_LINE}", model.outline(rule));
    for Shadowed {
        rule: id,
        alternative,
        winners,
    } in facts
        .shadowed
        .iter()
        .filter(|it| facts.follow_on.mending(it.rule).is_none())
    {
        let rule = &model.rules[*id];
        let winners: IdSet<RuleId> = winners
            .iter()
            .map(|winner| facts.plan.transition(winner).rule)
            .collect();
        let first = winners.first().unwrap_or(*id);
        let cause = match winners.len() {
            1 if first == *id => "an earlier alternative covers it".to_owned(),
            1 => format!("{} always wins", quoted(first)),
            _ => format!("earlier rules always win, such as {}", quoted(first)),
        };
        let (place, subject, help) = match alternative {
            Some((text, place)) => (
                *place,
                format!("for `{text}` this rule"),
                format!("remove `{text}` here, or move the rule up"),
            ),
            None if matches!(rule.effect, Effect::Ignore | Effect::Reject) => (
                rule.head,
                "this rule".into(),
                "remove it, or move it up".into(),
            ),
            None => (
                rule.head,
                "this rule".into(),
                "remove it, move it up, or give the earlier rule a guard".into(),
            ),
        };
        mistakes
            .add(place, format_args!("{subject} never fires: {cause}"), help)
            .related_to(model.rules[first].head)
            .about(Subject::Rule(*id));
    }
    // The shadowing that only regions cause: a rule that is picked, but always loses the conflict.
    for (id, winners) in &facts.reachability.always_preempted {
        let first = winners.first().unwrap_or(id);
        let such_as = if winners.len() > 1 {
            "an earlier rule such as "
        } else {
            ""
        };
        let problem = format!(
            "this rule never fires: whenever it applies, so does {such_as}{}, and they conflict",
            quoted(first)
        );
        let help = "of two rules that exit the same state the earlier wins: remove this one, or move it up";
        mistakes
            .add(model.rules[id].head, problem, help)
            .related_to(model.rules[first].head)
            .about(Subject::Rule(id));
    }
}

pub fn endless_cycle(facts: &Facts, mistakes: &mut Mistakes) {
    for cycle in &facts.reachability.cycles {
        let Some(first) = cycle.rules.first() else {
            continue;
        };
        let (problem, help) = if cycle.is_counting {
            (
                "this rule is part of a loop that goes on until the call is cut off:",
                format!(
                    "a call follows at most {ROUNDS_PER_STEP} `always` rules and raised events, and few can wait at once: count in larger steps, or add a delay"
                ),
            )
        } else {
            (
                "this rule is part of a cycle that never ends:",
                "give one of its rules a guard that can end it, or a delay above zero".to_owned(),
            )
        };
        let mistake = mistakes.add(facts.model.rules[first].head, problem, help);
        mistake
            .shown_by(cycle.run.clone())
            .subjects
            .extend(cycle.rules.iter().map(Subject::Rule));
    }
}
