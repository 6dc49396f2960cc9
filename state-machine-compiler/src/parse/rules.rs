//! Rules and hooks.

use proc_macro2::{Ident, Literal, TokenTree};
use syn::parse::ParseStream;
use syn::{Error, Result, Token};

use super::code::{code, expression};
use super::patterns::{alternatives, pattern};
use super::text::{saved_text, text};
use super::tokens::{
    bare_name, eat, eat_punct, expected, fields_group, ident, peek_word, place_since, since,
    skip_all,
};
use crate::lists::Collect;
use crate::mistake::Mistakes;
use crate::rust::{is_punct, starts_with_assignment, starts_with_signs};
use crate::syntax::{
    Assignment, Attrs, Body, Cause, CauseKind, Code, Delay, Effect, Entry, Hook, Length, Moment,
    Rule, Target, Value,
};
use crate::words::is_capitalised;

/// `Idle => Run | Jump` gives one rule for each target.
pub fn rule(input: ParseStream, attrs: Attrs, mistakes: &mut Mistakes) -> Result<Vec<Rule>> {
    let start = input.cursor();
    let sources = alternatives(input, &mut |input| pattern(input, "a state or `_`"))?;
    let mut causes = Vec::new();
    if eat_punct(input, '+') {
        let written = alternatives(input, &mut |input| bound_causes(input, mistakes))?;
        causes = written.into_iter().flatten().collect_vec();
    }
    let guard = eat(input, "if")
        .map(|_| expression(input, "a condition", mistakes))
        .transpose()?;
    let head = place_since(start, input);
    if input.parse::<Option<Token![=>]>>()?.is_none() {
        let what = match (&guard, causes.is_empty()) {
            (Some(_), _) => "`=>` and a target",
            (None, false) => "`if` or `=>`",
            (None, true) => "`+` and an event, `if` or `=>`",
        };
        return Err(expected(input, what));
    }

    let first_target = input.cursor();
    let mut effects = alternatives(input, &mut |input| effect(input, mistakes))?;
    let effect_place = place_since(first_target, input);
    if effects.len() > 1 && !causes.is_empty() {
        let message = "a rule with an event has one outcome\n\
                       write a rule with a guard for each target";
        return Err(effect_place.error(message));
    }
    if causes.is_empty()
        && effects
            .iter()
            .any(|effect| !matches!(effect, Effect::Go { .. }))
    {
        let message = "a rule with no event permits a change, so its target must be a state\n\
                       add `+ Event` after the source, or name a state";
        return Err(effect_place.error(message));
    }
    let attempt = eat(input, "try")
        .map(|_| expression(input, "code that can fail", mistakes))
        .transpose()?;
    let body = body(input, false, attempt.as_ref(), mistakes)?;
    let passive = match effects[0] {
        Effect::Ignore => Some("ignore"),
        Effect::Reject => Some("reject"),
        Effect::Defer => Some("defer"),
        _ => None,
    };
    if let Some(word) = passive.filter(|_| !body.text.is_empty()) {
        let fix = "to run code without changing state, write `stay`";
        mistakes.add(effect_place, format_args!("`{word}` runs nothing"), fix);
        effects[0] = Effect::Stay;
    }

    if peek_word(input, "if") {
        let message = "a guard goes before `=>`\nwrite `Source + Event if condition => Target`";
        return Err(Error::new(input.span(), message));
    }
    if body.action.is_none() && body.raises.is_empty() && is_at_code(input) {
        let message = "a rule's code needs a keyword\n\
                       write `do` before it, or `set` if it changes one of the `vars`";
        return Err(Error::new(input.span(), message));
    }

    let first = Rule {
        attrs,
        head,
        sources,
        causes,
        guard,
        effect: effects.remove(0),
        effect_place,
        attempt,
        body,
    };
    let mut rules = vec![first];
    for effect in effects {
        rules.push(Rule {
            effect,
            ..rules[0].clone()
        });
    }
    Ok(rules)
}

/// One cause, or the events of `name @ Event` or `name @ (Up | Down)`.
fn bound_causes(input: ParseStream, mistakes: &mut Mistakes) -> Result<Vec<Cause>> {
    if !input.peek2(Token![@]) {
        return Ok(vec![cause(input, mistakes)?]);
    }
    let whole = ident(input, "a name for the event")?;
    eat_punct(input, '@');
    let mut causes = if input.peek(syn::token::Paren) {
        let inside;
        syn::parenthesized!(inside in input);
        let causes = alternatives(&inside, &mut |input| cause(input, mistakes));
        let end = (!inside.is_empty()).then(|| expected(&inside, "`|` or `)`"));
        skip_all(&inside);
        end.map_or(causes, Err)?
    } else {
        vec![cause(input, mistakes)?]
    };
    for cause in &mut causes {
        let CauseKind::Event(event) = &mut cause.kind else {
            let message = format!(
                "`{}` is no event, so `{whole}` has nothing to bind\nremove `{whole} @`",
                cause.text
            );
            return Err(cause.place.error(message));
        };
        event.whole = Some(whole.clone());
        cause.text = format!("{whole} @ {}", cause.text);
    }
    Ok(causes)
}

fn cause(input: ParseStream, mistakes: &mut Mistakes) -> Result<Cause> {
    let start = input.cursor();
    let (text, kind) = if eat(input, "always").is_some() {
        ("always".to_owned(), CauseKind::Always)
    } else if eat(input, "done").is_some() {
        ("done".to_owned(), CauseKind::Done)
    } else if eat(input, "after").is_some() {
        let delay = delay(input, mistakes)?;
        let shown = match &delay.length {
            Length::Expression(code) => &code.text,
            Length::Nanos(_) => &delay.text,
        };
        (format!("after({shown})"), CauseKind::After(delay))
    } else {
        let event = pattern(input, "an event, `_`, `always`, `after(..)` or `done`")?;
        (event.text.clone(), CauseKind::Event(event))
    };
    let place = place_since(start, input);
    Ok(Cause { kind, place, text })
}

fn delay(input: ParseStream, mistakes: &mut Mistakes) -> Result<Delay> {
    const WHAT: &str = "a delay in brackets, as in `after(250ms)`";
    if !input.peek(syn::token::Paren) {
        return Err(expected(input, WHAT));
    }
    let inside;
    let brackets = syn::parenthesized!(inside in input);
    let start = inside.cursor();
    let delay = match start.token_tree() {
        None => Err(Error::new(brackets.span.join(), format!("expected {WHAT}"))),
        Some((TokenTree::Literal(literal), rest)) if rest.eof() => {
            nanos(&literal).map(|nanos| (literal.to_string(), Length::Nanos(nanos)))
        }
        Some(_) => expression(&inside, WHAT, mistakes).and_then(|code| {
            if !inside.is_empty() {
                return Err(expected(&inside, "`)`"));
            }
            Ok((saved_text(&since(start, &inside)), Length::Expression(code)))
        }),
    };
    skip_all(&inside);
    delay.map(|(text, length)| Delay { text, length })
}

/// Reads `1.5s` exactly, without floating point.
fn nanos(literal: &Literal) -> Result<u64> {
    const UNITS: [(&str, u128); 6] = [
        ("ns", 1),
        ("us", 1_000),
        ("ms", 1_000_000),
        ("s", 1_000_000_000),
        ("min", 60_000_000_000),
        ("h", 3_600_000_000_000),
    ];
    let error = |message: &str| Error::new(literal.span(), message);
    let written = literal.to_string().replace('_', "");
    let unit = written.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    let Some((_, scale)) = UNITS.iter().find(|(name, _)| *name == unit) else {
        return Err(error(
            "a delay needs a unit: `ns`, `us`, `ms`, `s`, `min` or `h`\n\
             write `after(3s)`, or give an expression of type `Duration`",
        ));
    };
    let number = &written[..written.len() - unit.len()];
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits = format!("{whole}{fraction}").parse::<u128>().ok();
    let scaled = digits.and_then(|digits| digits.checked_mul(*scale));
    let divisor = u32::try_from(fraction.len())
        .ok()
        .and_then(|places| 10_u128.checked_pow(places));
    let too_long = || error("this delay is too long: timers count to 584 years\nshorten it");
    let (scaled, divisor) = scaled.zip(divisor).ok_or_else(too_long)?;
    if scaled % divisor != 0 {
        return Err(error(
            "this delay is not a whole number of nanoseconds\nround it",
        ));
    }
    // The two largest values mark a timer that is not running.
    let nanos = u64::try_from(scaled / divisor).ok();
    nanos
        .filter(|&nanos| nanos < u64::MAX - 1)
        .ok_or_else(too_long)
}

fn effect(input: ParseStream, mistakes: &mut Mistakes) -> Result<Effect> {
    let plain = [
        ("stay", Effect::Stay),
        ("ignore", Effect::Ignore),
        ("reject", Effect::Reject),
        ("defer", Effect::Defer),
    ];
    if let Some((_, effect)) = plain
        .into_iter()
        .find(|(word, _)| eat(input, word).is_some())
    {
        return Ok(effect);
    }
    if eat(input, "forward").is_some() {
        let is_bare = input.is_empty()
            || input.peek(Token![,])
            || is_at_assignment(input)
            || ["try", "do", "then"]
                .iter()
                .any(|word| peek_word(input, word));
        let event =
            (!is_bare).then(|| expression(input, "an event of the inner machine", mistakes));
        return event.transpose().map(Effect::Forward);
    }
    if peek_word(input, "try") {
        let message = "`try` follows the rule's target\nto keep the state, write `=> stay try ..`";
        return Err(Error::new(input.span(), message));
    }
    if let [TokenTree::Ident(name), bang, TokenTree::Group(_), ..] = &ahead(input)[..]
        && is_punct(Some(bang), '!')
    {
        let message = format!(
            "a rule leads to a state, and `{name}!` is code\n\
             write `=> stay do {name}!(..)`, or `=> reject` to let the caller decide"
        );
        return Err(Error::new(name.span(), message));
    }
    if is_at_assignment(input) {
        return Err(Error::new(
            input.span(),
            "`set` follows the rule's target\nto keep the state, write `=> stay set ..`",
        ));
    }
    let reenter = eat(input, "reenter").is_some();
    let what = if reenter {
        "a state"
    } else {
        "a state, `stay` or `ignore`"
    };
    let targets = targets(input, what, mistakes)?;
    Ok(Effect::Go { targets, reenter })
}

/// `A & history G or B`
pub fn targets(input: ParseStream, what: &str, mistakes: &mut Mistakes) -> Result<Vec<Target>> {
    let mut targets: Vec<Target> = Vec::new();
    let mut is_fallback = false;
    loop {
        let is_deep = eat(input, "deep").is_some();
        let entry = match (is_deep, eat(input, "history")) {
            (false, None) if eat(input, "resume").is_some() => Entry::Resume,
            (false, None) => Entry::Direct,
            (false, Some(_)) => Entry::History,
            (true, Some(_)) => Entry::DeepHistory,
            (true, None) => return Err(expected(input, "`history`")),
        };
        let what = match entry {
            Entry::Direct if targets.is_empty() => what,
            Entry::Direct => "a state",
            Entry::History | Entry::DeepHistory | Entry::Resume => "the name of a group",
        };
        targets.push(Target {
            value: value(input, what, mistakes)?,
            entry,
            is_fallback,
        });
        is_fallback = entry != Entry::Direct && eat(input, "or").is_some();
        if !is_fallback && !eat_punct(input, '&') {
            return Ok(targets);
        }
    }
}

fn value(input: ParseStream, what: &str, mistakes: &mut Mistakes) -> Result<Value> {
    let name = bare_name(input, what)?;
    let fields = fields_group(input)?.map(|group| code(&[group.into()], mistakes));
    Ok(Value { name, fields })
}

fn ahead(input: ParseStream) -> Vec<TokenTree> {
    let all = std::iter::successors(input.cursor().token_tree(), |(_, rest)| rest.token_tree());
    all.map(|(token, _)| token).take(4).collect_vec()
}

/// Whether what follows looks like Rust, and cannot begin a rule.
fn is_at_code(input: ParseStream) -> bool {
    // These are attempts at a delay, a guard or a target, which `do` would not mend.
    const NOT_CALLS: [&str; 10] = [
        "after", "else", "guard", "history", "reenter", "resume", "set", "unless", "when", "while",
    ];
    let is_call = |name: &Ident| {
        let name = name.to_string();
        !is_capitalised(&name) && !NOT_CALLS.contains(&name.as_str())
    };
    match &ahead(input)[..] {
        [TokenTree::Ident(name), TokenTree::Group(_), rest @ ..] => {
            is_call(name) && (rest.is_empty() || is_punct(rest.first(), ','))
        }
        [TokenTree::Ident(name), bang, TokenTree::Group(_), ..] if is_punct(Some(bang), '!') => {
            is_call(name)
        }
        [TokenTree::Ident(_), rest @ ..] => {
            is_punct(rest.first(), '.') || starts_with_assignment(rest)
        }
        [star, TokenTree::Ident(_), ..] => is_punct(Some(star), '*'),
        _ => false,
    }
}

/// `set` is a keyword only before a name, where no expression could have it.
fn is_at_assignment(input: ParseStream) -> bool {
    peek_word(input, "set")
        && matches!(&ahead(input)[..], [_, TokenTree::Ident(name), rest @ ..]
            if (name != "then" && name != "as") || starts_with_assignment(rest))
}

/// Reports the second half of `set keys = 1, gold = 2`, and takes its comma.
fn lacks_its_set(input: ParseStream, mistakes: &mut Mistakes) -> bool {
    let ahead = ahead(input);
    match &ahead[usize::from(input.peek(Token![,]))..] {
        [TokenTree::Ident(name), rest @ ..] if starts_with_assignment(rest) => {
            let help = format!("write `set` before `{name}`, and no comma");
            mistakes.add(name, "each variable needs a `set` of its own", help);
            eat_punct(input, ',');
            true
        }
        _ => false,
    }
}

fn assignment(input: ParseStream, mistakes: &mut Mistakes) -> Result<Assignment> {
    let start = input.cursor();
    if is_at_assignment(input) {
        eat(input, "set");
    }
    let var = ident(input, "a variable")?;
    let signs = ahead(input);
    let is_ours = ["=", "+=", "-="]
        .iter()
        .any(|sign| starts_with_signs(&signs, sign));
    if !is_ours || !starts_with_assignment(&signs) {
        let message = format!(
            "expected `=`, `+=` or `-=` after `set {var}`\nwrite the new value out, as in `set {var} = ..`"
        );
        return Err(Error::new(var.span(), message));
    }
    let sign = ['+', '-'].into_iter().find(|&sign| eat_punct(input, sign));
    eat_punct(input, '=');
    Ok(Assignment {
        var,
        sign,
        value: expression(input, "a value", mistakes)?,
        place: place_since(start, input),
        text: text(&since(start, input)),
    })
}

/// A hook that begins with its code needs no `do`.
fn body(
    input: ParseStream,
    is_hook: bool,
    attempt: Option<&Code>,
    mistakes: &mut Mistakes,
) -> Result<Body> {
    if is_hook && peek_word(input, "try") {
        let message = "a hook cannot fail, since its state is already being entered or left\n\
                       put the `try` in the rule that leads here";
        return Err(Error::new(input.span(), message));
    }
    let mut assignments = Vec::new();
    while is_at_assignment(input) || (!assignments.is_empty() && lacks_its_set(input, mistakes)) {
        assignments.push(assignment(input, mistakes)?);
    }
    let has_action = if is_hook && assignments.is_empty() {
        !peek_word(input, "then")
    } else {
        eat(input, "do").is_some()
    };
    let action = has_action
        .then(|| expression(input, "code to run", mistakes))
        .transpose()?;
    let mut words = Vec::from_iter(attempt.map(|code| format!("try {}", code.text)));
    words.extend(assignments.iter().map(|set| set.text.clone()));
    let keyword = if words.is_empty() { "" } else { "do " };
    words.extend(action.iter().map(|code| format!("{keyword}{}", code.text)));
    let mut raises = Vec::new();
    while eat(input, "then").is_some() {
        let start = input.cursor();
        raises.push(value(input, "an event", mistakes)?);
        words.push(format!("then {}", text(&since(start, input))));
    }
    if is_at_assignment(input) {
        return Err(Error::new(
            input.span(),
            "`set` runs before `do` and `then`\nmove it in front of them",
        ));
    }
    if peek_word(input, "try") {
        let message = "a rule has one `try`, which runs before `set`, `do` and `then`\n\
                       move it right behind the target; a block can hold several steps";
        return Err(Error::new(input.span(), message));
    }
    let text = words.join(" ");
    Ok(Body {
        assignments,
        action,
        raises,
        text,
    })
}

pub fn hook(input: ParseStream, attrs: Attrs, mistakes: &mut Mistakes) -> Result<Hook> {
    let moments = [
        ("enter", Moment::Enter),
        ("exit", Moment::Exit),
        ("update", Moment::Update),
    ];
    let Some((_, moment)) = moments
        .into_iter()
        .find(|(word, _)| eat(input, word).is_some())
    else {
        return Err(expected(input, "`enter`, `exit` or `update(dt)`"));
    };
    let mut dt = None;
    if moment == Moment::Update && input.peek(syn::token::Paren) {
        let brackets: proc_macro2::Group = input.parse()?;
        let name = syn::parse::Parser::parse2(syn::ext::IdentExt::parse_any, brackets.stream());
        let message = "expected a name for the time that passes, as in `update(dt)`";
        dt = Some(name.map_err(|_| Error::new(brackets.span(), message))?);
    }
    let states = alternatives(input, &mut |input| pattern(input, "a state or `_`"))?;
    if input.parse::<Option<Token![=>]>>()?.is_none() {
        return Err(expected(input, "`=>` and code to run"));
    }
    let body = body(input, true, None, mistakes)?;
    Ok(Hook {
        attrs,
        moment,
        dt,
        states,
        body,
    })
}
