//! Writes a chart as a `state_machine!` invocation, with one thing on each line.

use std::fmt::{self, Display};

use super::{
    Body, Cause, Chart, Claim, Code, Delay, Effect, Hook, Kind, Moment, ROOT, Read, Rule, Set,
    StateTest, Target, VarTest,
};

/// Random rules do all the things that these warn of.
const WARNINGS: &str = "#[allow(state_machine::resets_region, state_machine::ignored_in_one_region, state_machine::spent_timer, \
 state_machine::skipped_action, state_machine::var_out_of_range)]";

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

    /// The payload with this number, as an expression.
    pub fn payload(&self, event: usize, number: impl Display) -> String {
        match (self.events[event], self.slices.contains(&event)) {
            (false, _) => String::new(),
            (true, false) => format!("({number})"),
            (true, true) => format!("(&[[0]][..{number} as usize])"),
        }
    }

    pub fn lines(&self) -> Vec<(Line, String)> {
        let other = |text: &str| (Line::Other, text.to_owned());
        let mut lines = vec![other("state_machine::state_machine! {")];
        if !self.allowed_lints.is_empty() {
            let names = self.allowed_lints.iter();
            let names = joined(names.map(|lint| format!("state_machine::{lint}")), ", ");
            lines.push(other(&format!("#[allow({names})]")));
        }
        lines.push(other(WARNINGS));
        lines.push(other("pub machine M; context rig: Rig;"));
        if !self.vars.is_empty() {
            let vars = self
                .vars
                .iter()
                .enumerate()
                .map(|(var, max)| format!("v{var}: i32 = 0 in 0..={max}"));
            lines.push(other(&format!("vars {{ {} }}", joined(vars, ", "))));
        }
        if self.allows_self_transitions {
            lines.push(other("allow_self_transitions;"));
        }
        lines.push(other("states {"));
        self.write_children(ROOT, &mut lines);
        lines.push(other("} events {"));
        for (event, &has_payload) in self.events.iter().enumerate() {
            let payload = match (has_payload, self.slices.contains(&event)) {
                (false, _) => "",
                (true, false) => "(u32)",
                (true, true) => "(&'static [[u32; 1]])",
            };
            let internal = if self.internal.contains(&event) {
                "internal "
            } else {
                ""
            };
            lines.push((
                Line::Event(event),
                format!("  {internal}E{event}{payload},"),
            ));
        }
        lines.push(other("} transitions {"));
        let rules = self.rules.iter().enumerate();
        lines.extend(rules.map(|(at, rule)| (Line::Rule(at), self.rule(rule))));
        if !self.hooks.is_empty() {
            lines.push(other("} hooks {"));
            lines.extend(self.hooks.iter().map(|hook| other(&self.hook(hook))));
        }
        if !self.claims.is_empty() {
            lines.push(other("} verify {"));
            let claims = self.claims.iter().enumerate();
            lines.extend(claims.map(|(at, &it)| (Line::Claim(at), claim(it))));
        }
        lines.push(other("} }"));
        lines
    }

    fn write_children(&self, parent: usize, lines: &mut Vec<(Line, String)>) {
        let indent = "  ".repeat(self.lineage(parent).count());
        let initial = &self.states[parent].initial;
        if !initial.is_empty() {
            let text = format!("{indent}initial {};", self.targets(initial));
            lines.push((Line::Other, text));
        }
        for &state in &self.states[parent].children {
            let text = match self.states[state].kind {
                Kind::Leaf if self.states[state].has_data => format!("S{state} {{ v: u32 }},"),
                Kind::Leaf => format!("S{state},"),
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

    fn targets(&self, targets: &[Target]) -> String {
        joined(targets.iter().map(|target| self.target(target)), " & ")
    }

    fn target(&self, target: &Target) -> String {
        let state = target.state;
        match (target.history, &target.value) {
            (Some(history), _) => {
                let deep = if history.is_deep { "deep " } else { "" };
                let or = history.or.map(|or| self.target(&Target::plain(or)));
                let or = or.map(|or| format!(" or {or}")).unwrap_or_default();
                format!("{deep}history S{state}{or}")
            }
            (None, Some(value)) => format!("S{state} {{ v: {} }}", call("value", value)),
            (None, None) if self.states[state].has_data => format!("S{state} {{ v: {state} }}"),
            (None, None) => format!("S{state}"),
        }
    }

    fn rule(&self, rule: &Rule) -> String {
        let values = rule.targets().iter().flat_map(|target| &target.value);
        let codes = rule.guard.iter().chain(&rule.body.action).chain(values);
        let reads: Vec<Read> = codes.flat_map(|code| code.reads.clone()).collect();
        let mut words = vec![patterns(&rule.sources, &reads, rule.field_test.as_slice())];
        if !rule.causes.is_empty() {
            let causes = rule.causes.iter().map(|&it| self.cause(it, &reads));
            words.push(format!("+ {}", joined(causes, " | ")));
        }
        words.extend(rule.guard.iter().map(guard));
        words.push("=>".to_owned());
        match &rule.effect {
            Effect::Stay => words.push("stay".to_owned()),
            Effect::Ignore => words.push("ignore".to_owned()),
            Effect::Go { targets, reenter } => {
                words.extend(reenter.then(|| "reenter".to_owned()));
                words.push(if rule.causes.is_empty() {
                    format!("S{}", targets[0].state)
                } else {
                    self.targets(targets)
                });
            }
        }
        words.extend(self.body(&rule.body, "do ", "run"));
        format!("  {},", words.join(" "))
    }

    fn hook(&self, hook: &Hook) -> String {
        let (moment, method) = match hook.moment {
            Moment::Enter => ("enter", "run"),
            Moment::Exit => ("exit", "run"),
            Moment::Update if hook.body.action.is_none() => ("update", "watch"),
            Moment::Update => ("update(dt)", "watch"),
        };
        let reads = hook.body.action.as_ref().map_or(&[][..], |it| &it.reads);
        let keyword = if hook.body.sets.is_empty() { "" } else { "do " };
        let body = self.body(&hook.body, keyword, method).join(" ");
        format!(
            "  {moment} {} => {body},",
            patterns(&hook.states, reads, &hook.field_tests)
        )
    }

    fn body(&self, body: &Body, keyword: &str, method: &str) -> Vec<String> {
        let sets = body.sets.iter().map(|&set| match set {
            Set::To(var, number) => format!("set v{var} = {number}"),
            Set::Add(var, number) if number < 0 => format!("set v{var} -= {}", -number),
            Set::Add(var, number) => format!("set v{var} += {number}"),
            Set::Difference(var, other) => format!("set v{var} = v{other} - v{var} + 1"),
            Set::Opaque(var) => format!("set v{var} = rig.number({})", self.vars[var]),
        });
        let action = body
            .action
            .iter()
            .map(|action| format!("{keyword}{}", call(method, action)));
        let raises = body
            .raises
            .iter()
            .map(|&(event, number)| format!("then E{event}{}", self.payload(event, number)));
        sets.chain(action).chain(raises).collect()
    }

    fn cause(&self, cause: Cause, reads: &[Read]) -> String {
        match cause {
            Cause::Event(event) if reads.contains(&Read::Payload) => format!("E{event}(n)"),
            Cause::Event(event) => format!("E{event}"),
            Cause::EventOf(event, number) if self.slices.contains(&event) => {
                format!("E{event}([{}])", "_".repeat(number as usize))
            }
            Cause::EventOf(event, number) => format!("E{event}({number})"),
            Cause::AnyEvent => "_".to_owned(),
            Cause::Always => "always".to_owned(),
            Cause::Done => "done".to_owned(),
            Cause::After(Delay::Millis(millis)) => format!("after({millis}ms)"),
            Cause::After(Delay::Computed(id)) => format!("after(rig.delay({id}))"),
        }
    }
}

fn joined(parts: impl Iterator<Item = String>, joint: &str) -> String {
    parts.collect::<Vec<_>>().join(joint)
}

fn patterns(states: &[usize], reads: &[Read], field_tests: &[u32]) -> String {
    let binds = reads.contains(&Read::Field) || reads.contains(&Read::BumpedField);
    match states {
        [] => "_".to_owned(),
        [state] if !field_tests.is_empty() => joined(
            field_tests
                .iter()
                .map(|value| format!("S{state} {{ v: {value} }}")),
            " | ",
        ),
        [state] if binds => format!("S{state} {{ v }}"),
        _ => joined(states.iter().map(|state| format!("S{state}")), " | "),
    }
}

fn guard(code: &Code) -> String {
    let call = call("ask", code);
    let rest = code.test.map_or(call.clone(), |test| {
        let not = if test.is_negated { "!" } else { "" };
        let rest = test
            .joint
            .map_or(String::new(), |joint| format!(" {joint} {call}"));
        format!("{not}is_in!(S{}){rest}", test.state)
    });
    match code.var_test {
        Some(VarTest(var, sign, number)) => format!("if v{var} {sign} {number} && ({rest})"),
        None => format!("if {rest}"),
    }
}

fn call(method: &str, code: &Code) -> String {
    let reads = code.reads.iter().map(|read| match read {
        Read::IsIn(state) => format!("is_in!(S{state}).into()"),
        Read::Elapsed(state) => format!("millis(elapsed!(S{state}))"),
        Read::Field => "*v".to_owned(),
        Read::BumpedField => "bump(v)".to_owned(),
        Read::Payload => "n".to_owned(),
        Read::Dt => "millis(dt)".to_owned(),
    });
    format!("rig.{method}({}, &[{}])", code.id, joined(reads, ", "))
}

fn claim(claim: Claim) -> String {
    match claim {
        Claim::NeverBoth(one, other) => format!("  never S{one} & S{other},"),
        Claim::NeverWith(
            StateTest {
                state, is_negated, ..
            },
            VarTest(var, sign, number),
        ) => {
            format!(
                "  never {}S{state} & v{var} {sign} {number},",
                if is_negated { "!" } else { "" }
            )
        }
        Claim::NeverAfter { later, earlier } => format!("  never S{later} after S{earlier},"),
        Claim::OnlyAfter { later, earlier } => format!("  S{later} only after S{earlier},"),
        Claim::AlwaysReachable(state) => format!("  always reachable S{state},"),
    }
}
