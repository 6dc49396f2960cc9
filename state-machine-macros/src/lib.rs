//! The procedural macro behind `state_machine!`. Use it through the `state-machine` crate.

#![forbid(unsafe_code)]

/// Compiles a table. The first token is the path of the `state-machine` crate.
#[proc_macro]
pub fn compile(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    state_machine_compiler::compile(input.into()).into()
}
