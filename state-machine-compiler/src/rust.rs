//! What can be told about Rust code from its tokens alone.

use std::collections::BTreeSet;

use proc_macro2::{Group, Ident, Spacing, TokenStream, TokenTree};

use crate::lists::Collect;

pub fn is_punct(token: Option<&TokenTree>, sign: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == sign)
}

pub fn is_word(token: Option<&TokenTree>, word: &str) -> bool {
    matches!(token, Some(TokenTree::Ident(name)) if name == word)
}

/// Whether the tokens start with these signs, written without a space.
pub fn starts_with_signs(tokens: &[TokenTree], signs: &str) -> bool {
    signs.chars().enumerate().all(|(at, sign)| {
        let is_last = at + 1 == signs.len();
        matches!(tokens.get(at), Some(TokenTree::Punct(punct))
            if punct.as_char() == sign && (is_last || punct.spacing() == Spacing::Joint))
    })
}

/// Whether the tokens start with `=`, or with a sign such as `+=`.
pub fn starts_with_assignment(tokens: &[TokenTree]) -> bool {
    let starts_with = |signs: &&str| starts_with_signs(tokens, signs);
    [
        "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=",
    ]
    .iter()
    .any(starts_with)
        && !["==", "=>"].iter().any(starts_with)
}

/// Whether the tokens end with `::`.
pub fn ends_with_path_separator(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [.., first, second] if is_punct(Some(first), ':') && is_punct(Some(second), ':'))
}

/// Whether the tokens end with a name and `!`, so that brackets after them hold a macro's input.
pub fn ends_with_macro_name(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [.., TokenTree::Ident(name), bang]
        if is_punct(Some(bang), '!') && !is_operator_word(&name.to_string()))
}

pub fn contents(group: &Group) -> Vec<TokenTree> {
    group.stream().into_iter().collect_vec()
}

/// The same brackets around other tokens.
pub fn regrouped(group: &Group, inside: TokenStream) -> Group {
    let mut regrouped = Group::new(group.delimiter(), inside);
    regrouped.set_span(group.span());
    regrouped
}

/// Whether the code could leave the function that it is set into. Any macro could hide a `return`.
pub fn may_jump(tokens: &[TokenTree]) -> bool {
    tokens.iter().enumerate().any(|(at, token)| match token {
        TokenTree::Group(group) => {
            ends_with_macro_name(&tokens[..at]) || may_jump(&contents(group))
        }
        TokenTree::Ident(word) => word == "return" || word == "break" || word == "continue",
        TokenTree::Punct(sign) => matches!(sign.as_char(), '?' | '#'),
        TokenTree::Literal(_) => false,
    })
}

/// Adds the names that the code could read, also from inside a format string.
pub fn add_names(tokens: TokenStream, names: &mut BTreeSet<String>) {
    let mut dots = 0;
    for token in tokens {
        match &token {
            TokenTree::Group(group) => add_names(group.stream(), names),
            // After one dot it is a field or a method. After two it ends a range.
            TokenTree::Ident(name) if dots != 1 => {
                names.insert(name.to_string().trim_start_matches("r#").to_owned());
            }
            TokenTree::Literal(literal) => {
                let text = literal.to_string();
                let holes = text
                    .split('{')
                    .skip(1)
                    .filter_map(|hole| hole.split('}').next());
                let words = holes.flat_map(|hole| hole.split([':', '$', '.', '<', '>', '^']));
                names.extend(words.map(|word| word.trim_start_matches('0').to_owned()));
            }
            _ => {}
        }
        dots = if is_punct(Some(&token), '.') {
            dots + 1
        } else {
            0
        };
    }
}

/// Whether a type or a bound names this generic parameter.
pub fn mentions(tokens: &TokenStream, name: &Ident, is_lifetime: bool) -> bool {
    let tokens = tokens.clone().into_iter().collect_vec();
    tokens.iter().enumerate().any(|(at, token)| match token {
        TokenTree::Group(group) => mentions(&group.stream(), name, is_lifetime),
        TokenTree::Ident(word) => {
            word == name
                && is_punct(tokens[..at].last(), '\'') == is_lifetime
                && !ends_with_path_separator(&tokens[..at])
                // The `Item` of `Iterator<Item = u8>`.
                && !is_punct(tokens.get(at + 1), '=')
        }
        _ => false,
    })
}

/// Splits a list of expressions at its own commas, and not at those of generics or closures.
pub fn split_list(tokens: &[TokenTree]) -> Vec<&[TokenTree]> {
    let mut items = Vec::new();
    let mut start = 0;
    let mut scan = Scan::default();
    for (at, token) in tokens.iter().enumerate() {
        if !scan.accepts(token, &tokens[start..at]) && is_punct(Some(token), ',') {
            items.push(&tokens[start..at]);
            start = at + 1;
            scan = Scan::default();
        }
    }
    items.extend(Some(&tokens[start..]).filter(|last| !last.is_empty()));
    items
}

/// Keywords after which an expression goes on.
pub fn is_operator_word(word: &str) -> bool {
    matches!(
        word,
        "as" | "else"
            | "in"
            | "if"
            | "match"
            | "for"
            | "while"
            | "loop"
            | "let"
            | "mut"
            | "ref"
            | "move"
            | "const"
            | "dyn"
            | "unsafe"
            | "async"
            | "return"
            | "break"
    )
}

/// Finds where an expression ends.
#[derive(Debug, Default)]
pub struct Scan {
    /// Whether the tokens so far could be a whole expression.
    pub has_operand: bool,
    open_generics: usize,
    in_closure_parameters: bool,
    /// Within the type after `as`, where `<` opens generics.
    in_cast: bool,
}

impl Scan {
    /// Whether the token belongs to the same expression as those before it.
    pub fn accepts(&mut self, token: &TokenTree, before: &[TokenTree]) -> bool {
        let nested = self.open_generics > 0 || self.in_closure_parameters;
        self.has_operand = match token {
            TokenTree::Ident(word) => {
                let word = word.to_string();
                let continues = matches!(word.as_str(), "as" | "else" | "in");
                if word == "do" || (self.has_operand && !nested && !continues) {
                    return false;
                }
                self.in_cast |= word == "as";
                !is_operator_word(&word)
            }
            TokenTree::Literal(_) if self.has_operand && !nested => return false,
            TokenTree::Literal(_) | TokenTree::Group(_) => true,
            TokenTree::Punct(punct) => match punct.as_char() {
                ',' | ';' | '#' if !nested => return false,
                sign => self.sign(sign, before),
            },
        };
        true
    }

    /// Returns whether the sign ends an operand.
    fn sign(&mut self, sign: char, before: &[TokenTree]) -> bool {
        let follows = |sign| is_punct(before.last(), sign);
        let starts_operand = !self.has_operand && !follows(sign);
        let in_generics = self.open_generics > 0;
        match sign {
            '<' if in_generics || starts_operand || self.in_cast => self.open_generics += 1,
            '>' if in_generics && !follows('-') => {
                self.open_generics -= 1;
                return true;
            }
            '|' if self.in_closure_parameters => self.in_closure_parameters = false,
            '|' if starts_operand => self.in_closure_parameters = true,
            '?' => return true,
            // The type of a `let`.
            ':' if is_word(before.first(), "let")
                && !before.iter().any(|it| is_punct(Some(it), '=')) =>
            {
                self.in_cast = true;
            }
            ':' | '\'' => {}
            _ if self.has_operand && !in_generics => self.in_cast = false,
            _ => {}
        }
        false
    }
}

/// Whether it is a path that ends in a name such as `STUN`, and nothing else.
pub fn is_constant_path(code: &TokenStream) -> bool {
    let tokens = code.clone().into_iter().collect_vec();
    let is_step =
        |token: &TokenTree| matches!(token, TokenTree::Ident(_)) || is_punct(Some(token), ':');
    tokens.iter().all(is_step)
        && tokens
            .last()
            .is_some_and(|last| crate::words::is_capitalised(&last.to_string()))
}
