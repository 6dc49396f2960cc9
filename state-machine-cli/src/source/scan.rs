//! Finds the `state_machine!` calls in a file, and the other files that it brings in.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use state_machine_cli::limits;

use crate::diagnostic::Diagnostic;
use crate::source_file::{Location, SourceFile};

const MACRO: &str = "state_machine";

#[derive(Debug, Default)]
pub struct Contents {
    pub calls: Vec<Call>,
    pub modules: Vec<ModuleFile>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub struct Call {
    /// The macro's name.
    pub location: Location,
    /// The bytes between its brackets.
    pub body: Range<usize>,
}

/// A file that is part of a crate, if it exists.
#[derive(Clone, Debug)]
pub struct ModuleFile {
    pub path: PathBuf,
    /// Where the files of its `mod` lines are.
    pub children: PathBuf,
}

impl ModuleFile {
    /// Like `lib.rs` or `mod.rs`, it has its modules beside it.
    pub fn root(path: PathBuf) -> Self {
        Self {
            children: path.parent().unwrap_or(&path).to_owned(),
            path,
        }
    }
}

pub fn scan(module: &ModuleFile, file: Arc<SourceFile>) -> Contents {
    let mut scanner = Scanner {
        folder: module.path.parent().unwrap_or(&module.path),
        names: vec![MACRO.to_owned()],
        contents: Contents::default(),
        file,
    };
    match scanner.file.text.parse::<TokenStream>() {
        Ok(tokens) => scanner.tokens(tokens, &Scope::of(module)),
        Err(error) => {
            let diagnostic = Diagnostic::error("this file cannot be read as Rust")
                .at(scanner.locate(error.span()))
                .with_help("look for a bracket, a string or a comment that is not closed");
            scanner.contents.diagnostics.push(diagnostic);
        }
    }
    scanner.contents
}

struct Scanner<'a> {
    file: Arc<SourceFile>,
    folder: &'a Path,
    /// What the macro is called here, after any `use .. as`.
    names: Vec<String>,
    contents: Contents,
}

#[derive(Clone)]
struct Scope {
    /// Where the files of `mod` lines are.
    children: PathBuf,
    is_in_inline_module: bool,
    /// The macro around this code that rewrites its tokens.
    filler: Option<&'static str>,
    depth: usize,
}

impl Scope {
    fn of(module: &ModuleFile) -> Self {
        Self {
            children: module.children.clone(),
            is_in_inline_module: false,
            filler: None,
            depth: 0,
        }
    }
}

impl Scanner<'_> {
    fn tokens(&mut self, tokens: TokenStream, scope: &Scope) {
        use TokenTree::{Group, Ident, Punct};

        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let mut attributes = Vec::new();
        let mut rest = &tokens[..];
        while !rest.is_empty() {
            rest = match rest {
                [Ident(name), Punct(bang), Group(body), rest @ ..] if bang.as_char() == '!' => {
                    self.macro_call(name, body, scope);
                    rest
                }
                [Ident(name), Punct(bang), Punct(dollar), rest @ ..]
                    if self.is_the_macro(name)
                        && bang.as_char() == '!'
                        && dollar.as_char() == '$' =>
                {
                    self.filled_in(name.span(), "macro_rules!");
                    rest
                }
                [Punct(hash), Group(attribute), rest @ ..] if hash.as_char() == '#' => {
                    attributes.push(attribute);
                    rest
                }
                [Ident(word), Ident(name), body, rest @ ..] if word == "mod" => {
                    let name = name.to_string();
                    let mut paths = module_paths(&std::mem::take(&mut attributes));
                    // An inline module's tables must be found once only.
                    if matches!(body, Group(_)) {
                        paths.drain(..paths.len() - 1);
                    }
                    for path in paths {
                        self.module(name.trim_start_matches("r#"), path, body, scope);
                    }
                    rest
                }
                [Ident(name), Ident(word), Ident(alias), rest @ ..]
                    if name == MACRO && word == "as" =>
                {
                    self.names.push(alias.to_string());
                    rest
                }
                [Group(group), rest @ ..] => {
                    self.group(group, scope.clone());
                    rest
                }
                _ => &rest[1..],
            };
        }
    }

    fn group(&mut self, group: &Group, mut scope: Scope) {
        scope.depth += 1;
        if scope.depth <= limits::BRACKET_DEPTH {
            return self.tokens(group.stream(), &scope);
        }
        let problem = format!(
            "brackets nest more than {} deep here",
            limits::BRACKET_DEPTH
        );
        let diagnostic = Diagnostic::error(problem).at(self.locate(group.span_open()));
        self.contents.diagnostics.push(diagnostic);
    }

    fn macro_call(&mut self, name: &proc_macro2::Ident, body: &Group, scope: &Scope) {
        if name == "include" {
            match lone_string(body.stream()) {
                Some(path) => {
                    (self.contents.modules).push(ModuleFile::root(self.folder.join(path)));
                }
                None => self.unread(
                    name.span(),
                    "this file cannot be read: only a build works out its path",
                    "if it has a table, give its path to this command",
                ),
            }
        } else if self.is_the_macro(name) {
            self.table(name.span(), body, scope);
        } else if has_a_tables_sections(body) {
            self.unread(
                name.span(),
                &format!("this table cannot be read: `{name}!` is not known to be `{MACRO}!`"),
                "call the macro by its own name, or rename it with `use .. as` above, in this file",
            );
        } else {
            let mut inner = scope.clone();
            match name.to_string().as_str() {
                "quote" | "quote_spanned" => inner.filler = Some("quote!"),
                "paste" => inner.filler = Some("paste!"),
                _ => {}
            }
            self.group(body, inner);
        }
    }

    fn is_the_macro(&self, name: &proc_macro2::Ident) -> bool {
        self.names.iter().any(|known| name == known)
    }

    fn table(&mut self, name: Span, body: &Group, scope: &Scope) {
        if let Some(filler) = (scope.filler).or(has_metavariable(body).then_some("macro_rules!")) {
            return self.filled_in(name, filler);
        }
        let location = self.locate(name);
        let body = body.span_open().byte_range().end..body.span_close().byte_range().start;
        self.contents.calls.push(Call { location, body });
    }

    fn filled_in(&mut self, name: Span, filler: &str) {
        self.unread(
            name,
            &format!("this table cannot be read: it is inside `{filler}`"),
            "only a build fills in its parts, so `cargo check` has to check it",
        );
    }

    fn unread(&mut self, name: Span, problem: &str, help: &str) {
        let diagnostic = Diagnostic::warning(problem).at(self.locate(name));
        self.contents.diagnostics.push(diagnostic.with_help(help));
    }

    fn module(&mut self, name: &str, path: Option<String>, body: &TokenTree, scope: &Scope) {
        let base = if scope.is_in_inline_module {
            &scope.children
        } else {
            self.folder
        };
        let named = path.map(|path| base.join(path));
        let children = scope.children.join(name);
        match (body, named) {
            (TokenTree::Group(body), named) => {
                let inner = Scope {
                    children: named.unwrap_or(children),
                    is_in_inline_module: true,
                    ..*scope
                };
                self.group(body, inner);
            }
            (_, Some(path)) => self.contents.modules.push(ModuleFile::root(path)),
            (_, None) => self.contents.modules.extend([
                ModuleFile::root(children.join("mod.rs")),
                ModuleFile {
                    path: children.with_extension("rs"),
                    children,
                },
            ]),
        }
    }

    fn locate(&self, span: Span) -> Location {
        Location {
            file: Arc::clone(&self.file),
            bytes: span.byte_range(),
        }
    }
}

/// Each `path` that a module may have. The last is the one without `cfg_attr`, or else `None`.
fn module_paths(attributes: &[&Group]) -> Vec<Option<String>> {
    let mut paths = Vec::new();
    let mut plain = None;
    for attribute in attributes {
        match &Vec::from_iter(attribute.stream())[..] {
            [TokenTree::Ident(name), TokenTree::Group(list)] if name == "cfg_attr" => {
                let list = Vec::from_iter(list.stream());
                paths.extend(list.windows(3).filter_map(path_in).map(Some));
            }
            tokens => plain = path_in(tokens).or(plain),
        }
    }
    paths.push(plain);
    paths
}

/// The file in `path = ".."`.
fn path_in(tokens: &[TokenTree]) -> Option<String> {
    match tokens {
        [TokenTree::Ident(name), _, file] if name == "path" => lone_string(file.clone().into()),
        _ => None,
    }
}

fn has_a_tables_sections(body: &Group) -> bool {
    let tokens = Vec::from_iter(body.stream());
    let has = |word: &str, is_next: fn(&TokenTree) -> bool| {
        (tokens.windows(2))
            .any(|pair| matches!(&pair[0], TokenTree::Ident(it) if it == word) && is_next(&pair[1]))
    };
    has("machine", |next| matches!(next, TokenTree::Ident(_)))
        && has("states", |next| matches!(next, TokenTree::Group(_)))
}

fn lone_string(tokens: TokenStream) -> Option<String> {
    syn::parse2::<syn::LitStr>(tokens).ok().map(|it| it.value())
}

/// Whether a `$` stands anywhere in it.
fn has_metavariable(body: &Group) -> bool {
    let mut waiting = vec![body.stream()];
    while let Some(tokens) = waiting.pop() {
        for token in tokens {
            match token {
                TokenTree::Punct(sign) if sign.as_char() == '$' => return true,
                TokenTree::Group(group) => waiting.push(group.stream()),
                _ => {}
            }
        }
    }
    false
}
