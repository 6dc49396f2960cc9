//! The boxes, arrows and words of a picture, before they have places.

use std::collections::BTreeMap;

use state_machine::inspect::format::{Effect, Entry, Kind, Rule, Target};
use state_machine_cli::chart::{Chart, effect_word};
use textwrap::WordSeparator;
use textwrap::core::Word;

/// Labels are broken into lines of this many characters, and cut short after that many lines.
const LINE_WIDTH: usize = 30;
const LINES_PER_LABEL: usize = 6;

#[derive(Debug)]
pub struct Graph {
    /// The states come first, under their own numbers. A parent comes before its children.
    pub nodes: Vec<Node>,
    pub arrows: Vec<Arrow>,
}

#[derive(Debug)]
pub struct Node {
    pub shape: Shape,
    pub parent: Option<usize>,
    pub title: String,
    /// The machine that it holds, and the rules that do not leave it.
    pub lines: Vec<Line>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    Leaf,
    Final,
    /// A leaf that holds another machine.
    Machine,
    Group,
    Parallel,
    /// A group directly inside a parallel state.
    Region,
    /// The dot that points to where a group starts.
    Start,
    History,
    DeepHistory,
    /// The source of `_` rules.
    AnyState,
}

/// One arrow stands for all the rules between its ends.
#[derive(Debug)]
pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub rules: Vec<usize>,
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub text: String,
    pub rule: Option<usize>,
}

impl Shape {
    pub fn is_state(self) -> bool {
        self < Self::Start
    }
}

impl Graph {
    pub fn new(chart: &Chart) -> Self {
        let mut builder = Builder {
            nodes: (0..chart.states.len())
                .map(|state| state_node(chart, state))
                .collect(),
            marks: BTreeMap::new(),
            arrows: BTreeMap::new(),
        };
        builder.add_start(None, &chart.initial);
        for (index, state) in chart.states.iter().enumerate() {
            builder.add_start(Some(index), &state.initial);
        }
        let rules = &chart.rules;
        for (index, rule) in rules.iter().enumerate() {
            builder.add_rule(index, rule);
        }
        if chart.permits_all {
            builder.permit_everything(chart);
        }
        let arrows = builder.arrows.into_iter().map(|((from, to), ids)| {
            let is_shared = ids.len() > 1;
            let lines = ids.iter().flat_map(|&id| label(id, &rules[id], is_shared));
            Arrow {
                from,
                to,
                lines: lines.collect(),
                rules: ids,
            }
        });
        Self {
            arrows: arrows.collect(),
            nodes: builder.nodes,
        }
    }

    /// The node and the groups around it, innermost first.
    pub fn upward(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }
}

struct Builder {
    nodes: Vec<Node>,
    /// The nodes that are not states, by the group that they are in.
    marks: BTreeMap<(Option<usize>, Shape), usize>,
    /// The rules between each pair of nodes.
    arrows: BTreeMap<(usize, usize), Vec<usize>>,
}

impl Builder {
    fn add_start(&mut self, group: Option<usize>, targets: &[Target]) {
        for &target in targets {
            let ends = (self.mark(group, Shape::Start), self.target(target));
            self.arrows.entry(ends).or_default();
        }
    }

    fn add_rule(&mut self, index: usize, rule: &Rule) {
        if rule.effect == Effect::Ignore {
            return;
        }
        let mut sources = rule.sources.clone();
        if sources.is_empty() {
            sources.push(self.mark(None, Shape::AnyState));
        }
        sources.sort_unstable();
        sources.dedup();
        for source in sources {
            if rule.targets.is_empty() {
                self.nodes[source].lines.extend(label(index, rule, true));
            }
            for &target in &rule.targets {
                let ends = (source, self.target(target));
                self.arrows.entry(ends).or_default().push(index);
            }
        }
    }

    fn permit_everything(&mut self, chart: &Chart) {
        let any = self.mark(None, Shape::AnyState);
        for (index, state) in chart.states.iter().enumerate() {
            if !matches!(state.kind, Kind::Group | Kind::Parallel) {
                self.arrows.entry((any, index)).or_default();
            }
        }
    }

    fn target(&mut self, Target { state, entry }: Target) -> usize {
        match entry {
            Entry::Direct | Entry::Unknown => state,
            Entry::History => self.mark(Some(state), Shape::History),
            Entry::DeepHistory | Entry::Resume => self.mark(Some(state), Shape::DeepHistory),
        }
    }

    fn mark(&mut self, parent: Option<usize>, shape: Shape) -> usize {
        *self.marks.entry((parent, shape)).or_insert_with(|| {
            let title = match shape {
                Shape::History => "H",
                Shape::DeepHistory => "H*",
                Shape::AnyState => "any state",
                _ => "",
            };
            self.nodes.push(Node {
                shape,
                parent,
                title: title.to_owned(),
                lines: Vec::new(),
            });
            self.nodes.len() - 1
        })
    }
}

fn state_node(chart: &Chart, index: usize) -> Node {
    let state = &chart.states[index];
    let is_region = (state.parent).is_some_and(|it| chart.states[it].kind == Kind::Parallel);
    let inner = &chart.inner_names[index];
    Node {
        shape: match state.kind {
            _ if inner.is_some() => Shape::Machine,
            Kind::Final => Shape::Final,
            Kind::Group if is_region => Shape::Region,
            Kind::Group => Shape::Group,
            Kind::Parallel => Shape::Parallel,
            Kind::Leaf | Kind::Unknown => Shape::Leaf,
        },
        parent: state.parent,
        title: printable(&state.name),
        lines: inner
            .iter()
            .flat_map(|name| lines(&format!("machine {name}"), None))
            .collect(),
    }
}

/// `event [guard]`, as in UML. A plain `A => B` needs words only beside other rules.
fn label(index: usize, rule: &Rule, is_shared: bool) -> Vec<Line> {
    let mut words = vec![rule.trigger.clone()];
    if rule.trigger.is_empty() && is_shared {
        words.push("change_state".to_owned());
    }
    if !rule.guard.is_empty() {
        words.push(format!("[{}]", rule.guard));
    }
    if rule.targets.iter().any(|it| it.entry == Entry::Resume) {
        words.push("(resume)".to_owned());
    }
    if !matches!(rule.effect, Effect::Go | Effect::Unknown) {
        words.push(format!("({})", effect_word(rule.effect)));
    }
    lines(words.join(" ").trim(), Some(index))
}

fn lines(text: &str, rule: Option<usize>) -> Vec<Line> {
    let text = printable(text);
    let options = textwrap::Options::new(LINE_WIDTH)
        .subsequent_indent("\u{a0}")
        .word_separator(WordSeparator::Custom(words));
    let mut wrapped = textwrap::wrap(&text, options);
    if wrapped.len() > LINES_PER_LABEL {
        wrapped.truncate(LINES_PER_LABEL);
        wrapped[LINES_PER_LABEL - 1].to_mut().push('…');
    }
    let wrapped = wrapped.into_iter().filter(|line| !line.is_empty());
    wrapped
        .map(|text| Line {
            text: text.into_owned(),
            rule,
        })
        .collect()
}

/// A long chain of calls breaks before a dot, or after an opening bracket.
fn words(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let mut breaks: Vec<usize> = line.match_indices(").").map(|(at, _)| at + 1).collect();
    let after_signs = line.match_indices([' ', '(']).map(|(at, _)| at + 1);
    breaks.extend(after_signs.filter(|&at| !line[at..].starts_with(')')));
    breaks.extend([0, line.len()]);
    breaks.sort_unstable();
    breaks.dedup();
    let pieces = breaks
        .array_windows()
        .map(|&[start, end]| &line[start..end]);
    Box::new(pieces.map(Word::from).collect::<Vec<_>>().into_iter())
}

/// XML cannot hold these characters, not even escaped.
pub fn printable(text: &str) -> String {
    text.replace(
        |it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}
