//! What is hardest on a proof: patterns that can fail, variables, and events that only `then` raises.

use super::random::Maker;
use super::{Body, Cause, Claim, Code, Effect, Hook, Moment, Read, Rule, Set, StateTest, VarTest};

/// What a field is given, and tested for.
pub const FIELD_VALUES: [u32; 2] = [0, 1];
/// The ids of the code that reports a state or a rule count from these.
pub const ENTERED: u32 = 1000;
pub const EXITED: u32 = 2000;
pub const FIRED: u32 = 3000;

impl Maker {
    pub fn add_twists(&mut self) {
        self.forget_reads();
        if self.chance(50) {
            self.add_vars();
        }
        let with_payload = (0..self.chart.events.len()).filter(|&event| self.chart.events[event]);
        self.chart.slices = with_payload.filter(|_| self.rng.bool()).collect();
        if self.chance(60) {
            self.test_fields();
        }
        self.add_changes_with_alternatives();
        self.keep_the_queue_short();
        // These tell a game which states were exited and entered, and which rules fired.
        for state in self.chart.ids() {
            for (moment, first_id) in [(Moment::Enter, ENTERED), (Moment::Exit, EXITED)] {
                let body = Body {
                    action: Some(Self::report(first_id, state)),
                    ..Body::default()
                };
                self.chart.hooks.push(Hook {
                    moment,
                    states: vec![state],
                    field_tests: Vec::new(),
                    body,
                });
            }
        }
        for (id, rule) in self
            .chart
            .rules
            .iter_mut()
            .enumerate()
            .filter(|(_, rule)| !matches!(rule.effect, Effect::Ignore))
        {
            rule.body.action = Some(Self::report(FIRED, id));
        }
        self.chart.allowed_lints.push("endless_cycle");
    }

    fn report(first_id: u32, index: usize) -> Code {
        Code {
            id: first_id + u32::try_from(index).unwrap(),
            reads: Vec::new(),
            test: None,
            var_test: None,
        }
    }

    /// A field that counts up would give a machine no end of states.
    fn forget_reads(&mut self) {
        for rule in &mut self.chart.rules {
            let values = match &mut rule.effect {
                Effect::Go { targets, .. } => targets
                    .iter_mut()
                    .flat_map(|target| &mut target.value)
                    .collect(),
                Effect::Stay | Effect::Ignore => Vec::new(),
            };
            let codes = rule
                .guard
                .iter_mut()
                .chain(&mut rule.body.action)
                .chain(values);
            codes.for_each(|code| code.reads.clear());
        }
        for action in self
            .chart
            .hooks
            .iter_mut()
            .flat_map(|hook| &mut hook.body.action)
        {
            action.reads.retain(|read| *read == Read::Dt);
        }
    }

    fn test_fields(&mut self) {
        for id in 0..self.chart.rules.len() {
            if matches!(self.chart.rules[id].sources[..], [state] if self.chart.states[state].has_data)
                && self.chance(60)
            {
                self.chart.rules[id].field_test = self.rng.choice(FIELD_VALUES);
            }
        }
        for state in self.chart.ids() {
            if self.chart.states[state].has_data {
                let mut field_tests = FIELD_VALUES.to_vec();
                self.rng.shuffle(&mut field_tests);
                field_tests.truncate(self.rng.usize(1..=2));
                let body = Body {
                    raises: vec![(self.any_event(), 0)],
                    ..Body::default()
                };
                let moment = if self.chance(75) {
                    Moment::Enter
                } else {
                    Moment::Exit
                };
                self.chart.hooks.push(Hook {
                    moment,
                    states: vec![state],
                    field_tests,
                    body,
                });
            }
        }
    }

    /// A guarded loop that raises more than it takes fills the queue in every order, and no proof gets through that.
    fn keep_the_queue_short(&mut self) {
        let is_spontaneous = |cause: &Cause| matches!(cause, Cause::Always | Cause::Done);
        let has_loops = self
            .chart
            .rules
            .iter()
            .flat_map(|rule| &rule.causes)
            .any(is_spontaneous);
        // An event only raises later ones, and hooks only the last.
        let last = self.chart.events.len() - 1;
        let mut hooks_may_raise = usize::from(!has_loops);
        for hook in self.chart.hooks.iter_mut().rev() {
            hook.body.raises.truncate(if hook.moment == Moment::Update {
                1
            } else {
                hooks_may_raise
            });
            hook.body
                .raises
                .iter_mut()
                .for_each(|(event, _)| *event = last);
            hooks_may_raise = hooks_may_raise.saturating_sub(hook.body.raises.len());
        }
        self.chart
            .hooks
            .retain(|hook| hook.body.action.is_some() || !hook.body.raises.is_empty());
        for rule in &mut self.chart.rules {
            let is_raised = |event| {
                rule.causes.iter().any(|cause| {
                    is_spontaneous(cause) || (cause.covers(event) || cause.covers(last))
                })
            };
            rule.body.raises.retain(|&(event, _)| {
                !is_raised(event)
                    && rule
                        .causes
                        .iter()
                        .all(|cause| cause.event().is_none_or(|own| own < event))
            });
        }
    }

    /// Which source takes such a change decides what else it exits.
    fn add_changes_with_alternatives(&mut self) {
        for _ in 0..2 {
            let sources = [self.any_state(), self.any_state()];
            let near = self.chart.inside(self.chart.states[sources[0]].parent);
            let target = self.rng.choice(near).unwrap_or(sources[0]);
            if self.chart.in_different_regions(sources[0], sources[1]) {
                let effect = Effect::Go {
                    targets: vec![super::Target::plain(target)],
                    reenter: false,
                };
                let rule = Rule {
                    sources: sources.into(),
                    causes: Vec::new(),
                    field_test: None,
                    guard: None,
                    effect,
                    body: Body::default(),
                };
                self.chart.rules.insert(0, rule);
            }
        }
    }

    pub fn add_vars(&mut self) {
        self.chart.vars = (0..self.rng.u8(1..=2))
            .map(|_| self.rng.i32(1..=3))
            .collect();
        for id in 0..self.chart.rules.len() {
            if !matches!(self.chart.rules[id].effect, Effect::Ignore) {
                self.chart.rules[id].body.sets = self.sets();
            }
            if self.chance(35) {
                let guard = self.code(&[]);
                let var_test = Some(self.var_test());
                self.chart.rules[id].guard.get_or_insert(guard).var_test = var_test;
            }
        }
        for id in 0..self.chart.hooks.len() {
            self.chart.hooks[id].body.sets = self.sets();
        }
        for _ in 0..6 {
            let state = StateTest {
                state: self.any_state(),
                is_negated: self.rng.bool(),
                joint: None,
            };
            let claim = Claim::NeverWith(state, self.var_test());
            self.chart.claims.push(claim);
        }
        let raises = self.chart.rules.iter().flat_map(|rule| &rule.body.raises);
        let event = raises.map(|&(event, _)| event).next();
        let is_named = |&event: &usize| {
            self.chart
                .rules
                .iter()
                .flat_map(|rule| &rule.causes)
                .any(|cause: &Cause| cause.covers(event))
        };
        self.chart.internal.extend(event.filter(is_named));
    }

    fn any_var(&mut self) -> usize {
        self.rng.usize(..self.chart.vars.len())
    }

    fn var_test(&mut self) -> VarTest {
        VarTest(
            self.any_var(),
            ["<", ">=", "==", "!="][self.rng.usize(..4)],
            self.rng.i32(1..=2),
        )
    }

    fn sets(&mut self) -> Vec<Set> {
        let mut sets = Vec::new();
        while self.chance(25) {
            let var = self.any_var();
            sets.push(match self.rng.u8(..10) {
                0 => Set::Opaque(var),
                1 => Set::Difference(var, self.any_var()),
                2 | 3 => Set::To(var, self.rng.i32(0..=2)),
                4 | 5 => Set::Add(var, -1),
                _ => Set::Add(var, 1),
            });
        }
        sets
    }
}
