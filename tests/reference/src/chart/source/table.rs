//! Writes a chart as a `state_machine!` invocation, with one thing on each line.

use std::fmt::{self, Display};

use super::code::joined;
use crate::chart::{
    Cause, Chart, Claim, Delay, Effect, Hook, Kind, Lending, Moment, ROOT, Read, Recall, Rule, Set,
    Spelling, Target,
};

/// Random rules do all the things that these warn of.
const WARNINGS: &str = "#[allow(state_machine::resets_region, state_machine::ignored_in_one_region, state_machine::preempted_defer, state_machine::spent_timer, \
 state_machine::outrun_timer, state_machine::skipped_action, state_machine::var_out_of_range)]";

/// What a line of the table declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Line {
    State(usize),
    Event(usize),
    Rule(usize),
    Claim(usize),
    Other,
}

impl Display for Chart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.lines();
        lines.iter().try_for_each(|(_, text)| writeln!(f, "{text}"))
    }
}

impl Chart {
    /// What stands between the macro's braces.
    pub fn table(&self) -> String {
        let text = self.to_string();
        text[text.find('{').unwrap() + 1..text.rfind('}').unwrap()].to_owned()
    }

    pub fn lines(&self) -> Vec<(Line, String)> {
        let other = |text: &str| (Line::Other, text.to_owned());
        let mut lines = vec![other("state_machine::state_machine! {")];
        lines.extend(self.header().into_iter().map(|text| (Line::Other, text)));
        lines.push(other("states {"));
        self.write_children(ROOT, &mut lines);
        lines.push(other(&format!("}} {} {{", self.events_heading())));
        for event in (0..self.events.len()).filter(|&event| Some(event) != self.unlisted) {
            let internal = if self.internal.contains(&event) {
                "internal "
            } else {
                ""
            };
            lines.push((
                Line::Event(event),
                format!("  {internal}{},", self.variant(event)),
            ));
        }
        lines.extend(self.unlisted.map(|_| other("  ..")));
        lines.push(other("} transitions {"));
        let rules = self.rules.iter().enumerate();
        lines.extend(rules.map(|(at, rule)| (Line::Rule(at), self.rule(rule))));
        if !self.hooks.is_empty() {
            lines.push(other("} hooks {"));
            if self.is_spelt(Spelling::Cfg) {
                lines.push(other("  #[cfg(false)] enter _ => rig.run(0, &[]),"));
            }
            lines.extend(self.hooks.iter().map(|hook| other(&self.hook(hook))));
        }
        if !self.claims.is_empty() {
            lines.push(other("} verify {"));
            let claims = self.claims.iter().enumerate();
            lines.extend(claims.map(|(at, &it)| (Line::Claim(at), self.claim(it))));
        }
        lines.push(other("} }"));
        if self.is_spelt(Spelling::Cfg) {
            lines = lines.into_iter().flat_map(with_cfg).collect();
        }
        lines
    }

    fn header(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if !self.allowed_lints.is_empty() {
            let names = self.allowed_lints.iter();
            let names = joined(names.map(|lint| format!("state_machine::{lint}")), ", ");
            lines.push(format!("#[allow({names})]"));
        }
        lines.push(WARNINGS.to_owned());
        let keyword = if self.is_spelt(Spelling::Async) {
            "async "
        } else {
            ""
        };
        lines.push(format!(
            "#[derive(Hash)] pub {keyword}machine M{};",
            self.parameters()
        ));
        match self.lending {
            Lending::Same | Lending::Place => lines.push("context rig: Rig;".to_owned()),
            Lending::Value => lines.push("context rig: Arm<'_>;".to_owned()),
            Lending::Nothing => {}
        }
        if self.can_fail() {
            // A held machine's errors have to be converted.
            lines.push(format!(
                "error {};",
                if self.first_id == 0 { "Fault" } else { "u32" }
            ));
        }
        if !self.vars.is_empty() {
            let vars = self.vars.iter().enumerate();
            let vars = vars.map(|(var, max)| format!("v{var}: i32 = 0 in 0..={max}"));
            lines.push(format!("vars {{ {} }}", joined(vars, ", ")));
        }
        lines.extend(
            self.allows_self_transitions
                .then(|| "allow_self_transitions;".to_owned()),
        );
        lines.extend(self.room.map(|room| format!("defer {room};")));
        if !self.fallbacks.is_empty() {
            let states = self.fallbacks.iter().map(|state| format!("S{state}"));
            lines.push(format!("fallback {};", joined(states, " & ")));
        }
        lines
    }

    /// The states whose machine is a type parameter.
    pub(super) fn generic_holders(&self) -> impl Iterator<Item = usize> {
        let is_plain = |(state, held): &(usize, &Self)| {
            self.is_spelt(Spelling::Generic)
                && held.lending == Lending::Same
                && !held.can_fail()
                && !held.is_spelt(Spelling::Async)
                && !self.is_handed_over(*state)
        };
        self.holders().filter(is_plain).map(|(state, _)| state)
    }

    fn parameters(&self) -> String {
        if !self.is_spelt(Spelling::Generic) {
            return String::new();
        }
        // The macro adds the bound only where no call can fail or wait.
        let needs_bound = self.can_fail() || self.is_spelt(Spelling::Async);
        let drive = if needs_bound {
            " + state_machine::Drive<Rig>"
        } else {
            ""
        };
        let machines = self.generic_holders().map(|state| {
            format!("B{state}: state_machine::Machine<Event = held{state}::MEvent>{drive}, ")
        });
        format!(
            "<'t, T, {}const K: u32> where T: Tag",
            machines.collect::<String>()
        )
    }

    pub(super) fn event_name(&self) -> &'static str {
        if self.is_spelt(Spelling::Foreign) {
            "Key"
        } else {
            "MEvent"
        }
    }

    /// The type of the events, with this lifetime if it has one.
    pub(super) fn event_type(&self, lifetime: &str) -> String {
        let name = self.event_name();
        if self.borrowed.is_empty() {
            name.to_owned()
        } else {
            format!("{name}<{lifetime}>")
        }
    }

    fn events_heading(&self) -> String {
        let lifetime = if self.borrowed.is_empty() { "" } else { "<'a>" };
        if self.is_spelt(Spelling::Foreign) {
            format!("events{lifetime}: {}", self.event_type("'a"))
        } else {
            format!("events{lifetime}")
        }
    }

    pub(super) fn variant(&self, event: usize) -> String {
        let payload = match self.events[event] {
            false => "",
            true if self.borrowed.contains(&event) => "(&'a [[u32; 1]])",
            true if self.slices.contains(&event) => "(&'static [[u32; 1]])",
            true => "(u32)",
        };
        format!("E{event}{payload}")
    }

    fn field_type(&self) -> String {
        let name = if self.is_spelt(Spelling::Generic) {
            "Token<&'t T>"
        } else if self.is_spelt(Spelling::Tokens) {
            "Token<()>"
        } else {
            "u32"
        };
        self.fragment("ty", name)
    }

    fn write_children(&self, parent: usize, lines: &mut Vec<(Line, String)>) {
        let indent = "  ".repeat(self.lineage(parent).count());
        let initial = &self.states[parent].initial;
        if !initial.is_empty() {
            let text = format!("{indent}initial {};", self.targets(initial));
            lines.push((Line::Other, text));
        }
        if self.states[parent].has_group_data {
            let text = format!(
                "{indent}g{parent}: {} = {},",
                self.field_type(),
                self.field(parent)
            );
            lines.push((Line::Other, text));
        }
        for &state in &self.states[parent].children {
            let text = match self.states[state].kind {
                Kind::Leaf => format!("{},", self.leaf(state)),
                Kind::Final => format!("final S{state},"),
                Kind::Group => format!("group S{state} {{"),
                Kind::Parallel => format!("parallel S{state} {{"),
            };
            lines.push((Line::State(state), format!("{indent}{text}")));
            if !self.is_leaf(state) {
                self.write_children(state, lines);
                lines.push((Line::Other, format!("{indent}}},")));
            }
        }
    }

    fn leaf(&self, state: usize) -> String {
        if let Some(held) = &self.states[state].held {
            let with = match held.lending {
                Lending::Same => "",
                Lending::Place => " with *rig.place()",
                Lending::Value => " with rig.arm()",
                Lending::Nothing => " with ()",
            };
            if self.generic_holders().any(|holder| holder == state) {
                format!("machine S{state}(B{state})")
            } else {
                format!("machine S{state}(held{state}::M){with}")
            }
        } else if self.states[state].has_data {
            let removed = if self.is_spelt(Spelling::Cfg) {
                "#[cfg(false)] gone: Gone, "
            } else {
                ""
            };
            format!("S{state} {{ {removed}v: {} }}", self.field_type())
        } else {
            format!("S{state}")
        }
    }

    fn targets(&self, targets: &[Target]) -> String {
        joined(targets.iter().map(|target| self.target(target)), " & ")
    }

    fn target(&self, target: &Target) -> String {
        let state = target.state;
        let node = &self.states[state];
        let values = match target.value.as_ref().map(|code| self.call("value", code)) {
            Some(call) if node.held.is_some() => {
                format!("({{ {call}; held{state}::started(rig) }})")
            }
            Some(call) if node.has_group_data => format!(" {{ g{state}: {} }}", self.field(call)),
            Some(call) => format!(" {{ v: {} }}", self.field(call)),
            None if node.has_data => format!(" {{ v: {} }}", self.field(state)),
            None => String::new(),
        };
        let Some(history) = target.history else {
            return format!("S{state}{values}");
        };
        let keyword = match history.recall {
            Recall::Shallow => "history",
            Recall::Deep => "deep history",
            Recall::Resume => "resume",
        };
        let or = history
            .or
            .map(|or| format!(" or {}", self.target(&Target::plain(or))));
        format!("{keyword} S{state}{values}{}", or.unwrap_or_default())
    }

    fn rule(&self, rule: &Rule) -> String {
        let reads: Vec<Read> = rule.codes().flat_map(|code| code.reads.clone()).collect();
        let mut words = vec![self.patterns(&rule.sources, &reads, rule.field_test.as_slice(), "")];
        let causes = joined(rule.causes.iter().map(|&it| self.cause(it, &reads)), " | ");
        words.extend(match (rule.causes.len(), rule.binds_event) {
            (0, _) => None,
            (_, false) => Some(format!("+ {causes}")),
            (1, true) => Some(format!("+ whole @ {causes}")),
            (_, true) => Some(format!("+ whole @ ({causes})")),
        });
        words.extend(
            rule.guard
                .iter()
                .map(|guard| format!("if {}", self.condition(guard))),
        );
        words.push(format!("=> {}", self.effect(rule)));
        if let Some(attempt) = &rule.attempt {
            let binding = if reads.contains(&Read::Tried) {
                "let tried = "
            } else {
                ""
            };
            words.push(format!("try {binding}{}?", self.call("attempt", attempt)));
        }
        words.extend(self.body(&rule.body, "do ", "run"));
        format!("  {},", words.join(" "))
    }

    fn effect(&self, rule: &Rule) -> String {
        match &rule.effect {
            Effect::Stay => "stay".to_owned(),
            Effect::Ignore => "ignore".to_owned(),
            Effect::Reject => "reject".to_owned(),
            Effect::Defer => "defer".to_owned(),
            Effect::Forward(None) => "forward".to_owned(),
            &Effect::Forward(Some((event, number))) => {
                let holder = rule.sources[0];
                let held = self.states[holder].held.as_ref().unwrap();
                format!(
                    "forward held{holder}::MEvent::E{event}{}",
                    held.payload(event, number)
                )
            }
            Effect::Go { targets, reenter } => {
                let keyword = if *reenter { "reenter " } else { "" };
                if rule.causes.is_empty() {
                    format!("{keyword}S{}", targets[0].state)
                } else {
                    format!("{keyword}{}", self.targets(targets))
                }
            }
        }
    }

    fn hook(&self, hook: &Hook) -> String {
        let (moment, method) = match hook.moment {
            Moment::Enter => ("enter", "run"),
            Moment::Exit => ("exit", "run"),
            Moment::Update if hook.body.action.is_none() => ("update", "watch"),
            Moment::Update => ("update(dt)", "watch"),
        };
        let reads = hook.body.action.as_ref().map_or(&[][..], |it| &it.reads);
        let meddles = hook
            .body
            .sets
            .iter()
            .any(|set| matches!(set, Set::Meddling(_)));
        let binding = if meddles { "tested @ " } else { "" };
        let patterns = self.patterns(&hook.states, reads, &hook.field_tests, binding);
        let keyword = if hook.body.sets.is_empty() { "" } else { "do " };
        format!(
            "  {moment} {patterns} => {},",
            self.body(&hook.body, keyword, method).join(" ")
        )
    }

    /// `binding` stands before each number that a field is tested for.
    fn patterns(
        &self,
        states: &[usize],
        reads: &[Read],
        field_tests: &[u32],
        binding: &str,
    ) -> String {
        let binds =
            |read: &Read| matches!(read, Read::Field | Read::BumpedField | Read::MovedField);
        match states {
            [] => "_".to_owned(),
            [state] if !field_tests.is_empty() => {
                let test = |value| {
                    if self.is_spelt(Spelling::Tokens) {
                        format!("S{state} {{ v: Token({binding}{value}, _) }}")
                    } else {
                        format!("S{state} {{ v: {binding}{value} }}")
                    }
                };
                joined(field_tests.iter().map(test), " | ")
            }
            [state] if reads.iter().any(binds) => format!("S{state} {{ v }}"),
            _ => joined(states.iter().map(|state| format!("S{state}")), " | "),
        }
    }

    fn cause(&self, cause: Cause, reads: &[Read]) -> String {
        match cause {
            Cause::Event(event) if reads.contains(&Read::Payload) => format!("E{event}(n)"),
            Cause::Event(event) => format!("E{event}"),
            Cause::EventOf(event, number) if self.slices.contains(&event) => {
                format!("E{event}([{}])", "_".repeat(number as usize))
            }
            Cause::EventOf(event, number) => format!("E{event}({})", self.fragment("pat", number)),
            Cause::AnyEvent => "_".to_owned(),
            Cause::Always => "always".to_owned(),
            Cause::Done => "done".to_owned(),
            Cause::After(Delay::Millis(millis)) => {
                format!("after({})", self.fragment("literal", format!("{millis}ms")))
            }
            Cause::After(Delay::Computed(id)) => format!("after(rig.delay({id}))"),
        }
    }

    fn claim(&self, claim: Claim) -> String {
        match claim {
            Claim::NeverBoth(one, other) => format!("  never S{one} & S{other},"),
            Claim::NeverWith {
                state,
                is_active,
                test,
                or,
            } => {
                let not = if is_active { "" } else { "!" };
                let either = or.map(|or| self.grouped(&format!("{test} || {or}")));
                format!(
                    "  never {not}S{state} & {},",
                    either.unwrap_or(test.to_string())
                )
            }
            Claim::NeverAfter { later, earlier } => format!("  never S{later} after S{earlier},"),
            Claim::OnlyAfter { later, earlier } => format!("  S{later} only after S{earlier},"),
            Claim::AlwaysReachable(state) => format!("  always reachable S{state},"),
        }
    }
}

/// Puts some lines under a `cfg` that holds, and before others a part that its `cfg` removes.
fn with_cfg((line, text): (Line, String)) -> Vec<(Line, String)> {
    let removed = match line {
        Line::State(at) if at % 3 == 1 => format!("Gone{at},"),
        Line::Event(at) if at % 3 == 1 => format!("Lost{at}(Gone),"),
        Line::Rule(at) if at % 3 == 1 => "_ + _ => Gone1,".to_owned(),
        Line::Claim(at) if at % 3 == 1 => "always reachable Gone1,".to_owned(),
        Line::State(at) | Line::Event(at) | Line::Rule(at) | Line::Claim(at) if at % 3 == 2 => {
            return vec![(line, format!("  #[cfg(true)] {text}"))];
        }
        _ => return vec![(line, text)],
    };
    vec![
        (Line::Other, format!("  #[cfg(false)] {removed}")),
        (line, text),
    ]
}
