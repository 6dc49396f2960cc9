//! Names and lists, as messages spell them.

use std::fmt::Display;

use crate::lists::Collect;

/// The position of the candidate that `name` resembles most, if any is close.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<usize> {
    let name = name.to_lowercase();
    let tolerance = name.chars().count().div_ceil(3);
    let distances = candidates
        .into_iter()
        .enumerate()
        .filter(|(_, candidate)| candidate.len().abs_diff(name.len()) <= 4 * tolerance)
        .map(|(at, candidate)| (strsim::osa_distance(&name, &candidate.to_lowercase()), at));
    let (distance, position) = distances.min()?;
    (distance <= tolerance).then_some(position)
}

/// Names in backticks, as a sentence lists them. A long list ends with a count.
pub fn listed<T: Display>(names: impl IntoIterator<Item = T>, last_joint: &str) -> String {
    const SHOWN: usize = 8;
    let mut names: Vec<String> = names
        .into_iter()
        .map(|name| format!("`{name}`"))
        .collect_vec();
    if names.len() > SHOWN {
        let more = names.split_off(SHOWN - 1).len();
        names.push(format!("{more} more"));
    }
    match names.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, rest)) => format!("{} {last_joint} {last}", rest.join(", ")),
        None => String::new(),
    }
}

/// `AirDash` and `NPCTalk` as `air_dash` and `npc_talk`.
pub fn snake_case(name: &str) -> String {
    let letters = name.trim_start_matches("r#").chars().collect_vec();
    let mut snake = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        if at > 0 && letter.is_uppercase() && letters[at - 1] != '_' {
            let starts_word = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
            if starts_word || !letters[at - 1].is_uppercase() {
                snake.push('_');
            }
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

pub fn is_capitalised(word: &str) -> bool {
    word.trim_start_matches("r#")
        .starts_with(char::is_uppercase)
}
