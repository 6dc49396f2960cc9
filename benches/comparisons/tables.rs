//! The tables whose compile time is measured.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const EVENTS: usize = 20;
const RULES_PER_STATE: usize = 5;

fn joined(count: usize, item: impl FnMut(usize) -> String) -> String {
    (0..count).map(item).collect()
}

/// Each state's first rule leads to the next state, so that all are reached.
///
/// `arrow` stands between a rule's event and its target, and `action` after the target.
pub fn rules(states: usize, arrow: &str, action: &str) -> String {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    joined(states * RULES_PER_STATE, |rule| {
        let (from, position) = (rule / RULES_PER_STATE, rule % RULES_PER_STATE);
        let to = if position == 0 {
            (from + 1) % states
        } else {
            rng.random_range(0..states)
        };
        format!(
            "S{from} + E{} {arrow} S{to} {action},\n",
            (from + 3 * position) % EVENTS
        )
    })
}

/// It runs no code, and so compiles to a lookup.
pub fn flat(count: usize) -> String {
    flat_with(count, &rules(count, "=>", ""))
}

/// The same with a guard and an action on each rule, which compiles to a `match`.
pub fn guarded(count: usize) -> String {
    let table = flat_with(count, &rules(count, "if npc.may() =>", "do npc.act()"));
    format!("context npc: impl Npc; {table}")
}

fn flat_with(count: usize, rules: &str) -> String {
    let (states, events) = (
        joined(count, |state| format!("S{state},")),
        joined(EVENTS, |event| format!("E{event},")),
    );
    format!("states {{ {states} }} events {{ {events} }} transitions {{ {rules} _ + _ => ignore }}")
}

/// States alone, so that any may change to any other.
pub fn open(count: usize) -> String {
    format!(
        "states {{ {} }}",
        joined(count, |state| format!("S{state},"))
    )
}

/// A `_` rule into each state.
pub fn wildcards(count: usize) -> String {
    let rules = joined(count, |state| format!("_ => S{state},\n"));
    format!("{} transitions {{ {rules} }}", open(count))
}

/// Rings of `size` states, each in a group of its own.
fn groups(count: usize, size: usize) -> String {
    joined(count, |group| {
        let states = joined(size, |state| format!("S{group}x{state},"));
        format!("group R{group} {{ {states} }},")
    })
}

/// Regions that are rings, each with its own event. `guard` is given the region and the next state.
fn guarded_rings(count: usize, size: usize, guard: impl Fn(usize, usize) -> String) -> String {
    let regions = groups(count, size);
    let events = joined(count, |region| format!("E{region},"));
    let rules = joined(count * size, |rule| {
        let (region, state, next) = (rule / size, rule % size, (rule + 1) % size);
        format!(
            "S{region}x{state} + E{region} {} => S{region}x{next},\n",
            guard(region, next)
        )
    });
    format!(
        "states {{ parallel All {{ {regions} }} }} events {{ {events} }} transitions {{ {rules} _ + _ => ignore }}"
    )
}

/// Independent regions of ten states.
pub fn rings(count: usize) -> String {
    guarded_rings(count, 10, |_, _| String::new())
}

/// A row of regions of five states. None may step to where a neighbour stands.
pub fn coupled(count: usize) -> String {
    guarded_rings(count, 5, |region, next| {
        let neighbours = (0..count).filter(|other| other.abs_diff(region) == 1);
        let tests: Vec<String> = neighbours
            .map(|other| format!("!is_in!(S{other}x{next})"))
            .collect();
        format!("if {}", tests.join(" && "))
    })
}

/// Groups of five states, each of which is entered by its history.
pub fn menus(count: usize) -> String {
    let pages = joined(count * 5, |page| {
        let menu = page / 5;
        format!(
            "S{menu}x{} + Next => S{menu}x{},\n",
            page % 5,
            (page + 1) % 5
        )
    });
    let tabs = joined(count, |menu| {
        format!("R{menu} + Tab => history R{},\n", (menu + 1) % count)
    });
    format!(
        "states {{ {} }} events {{ Next, Tab }} transitions {{ {pages} {tabs} }}",
        groups(count, 5)
    )
}

/// A row of sentries, each a region. One walks a round on timers, may not take a post that its
/// neighbour holds, and passes an alarm on through the queue. After an alarm it returns by history.
pub fn sentries(count: usize) -> String {
    let regions = joined(count, |n| {
        format!("group R{n} {{ group Round{n} {{ Gate{n}, Wall{n}, Tower{n} }}, Alert{n} }},")
    });
    let events = joined(count, |n| format!("Climb{n}, internal Shout{n},"));
    let rules = joined(count, |n| {
        let is_free = joined(count, |other| match other.abs_diff(n) {
            1 => format!("&& !is_in!(Tower{other})"),
            _ => String::new(),
        });
        let pass_on = if n + 1 < count {
            format!("then Shout{}", n + 1)
        } else {
            String::new()
        };
        format!(
            "Gate{n} + after(2s) => Wall{n},
            Wall{n} + Climb{n} if *is_rested {is_free} => Tower{n},
            Wall{n} + after(3s) => Gate{n},
            Tower{n} + after(1s) => Gate{n},
            Round{n} + Shout{n} => Alert{n} {pass_on},
            Alert{n} + after(5s) => history Round{n},"
        )
    });
    format!(
        "context is_rested: bool; states {{ parallel Castle {{ {regions} }} }} events {{ Noise, {events} }}
        transitions {{ {rules} Castle + Noise => stay then Shout0, _ + _ => ignore }}"
    )
}

/// Eight counters and sixteen flags. Each counter buys a door once the one before is open, and
/// earns a prize together with the next counter. The way out takes every door and prize.
pub fn quest() -> String {
    let vars = joined(8, |n| {
        format!("c{n}: u8 = 0 in 0..=9, door{n}: bool = false, prize{n}: bool = false,")
    });
    let events = joined(8, |n| format!("Take{n}, Open{n}, Earn{n},"));
    let rules = joined(8, |n| {
        let after = n
            .checked_sub(1)
            .map_or_else(String::new, |before| format!("&& door{before}"));
        let next = (n + 1) % 8;
        format!(
"Playing + Take{n} if c{n} < 9 => stay set c{n} += 1,
                Playing + Open{n} if c{n} > 0 && !door{n} {after} => stay set c{n} -= 1 set door{n} = true,
                Playing + Earn{n} if c{n} + c{next} > 9 && door{n} => stay set prize{n} = true,")
    });
    let all: Vec<String> = (0..8).map(|n| format!("door{n} && prize{n}")).collect();
    format!(
        "vars {{ {vars} }} states {{ Playing, final Won }} events {{ {events} Leave }}
        transitions {{ {rules} Playing + Leave if {} => Won, _ + _ => ignore }}",
        all.join(" && ")
    )
}
