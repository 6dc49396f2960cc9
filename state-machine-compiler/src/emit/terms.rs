//! Guards and `set`s. What the compiler works out is printed from its own tree, so that the machine
//! computes just what a proof does.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::emitter::Emitter;
use super::scope::Scope;
use crate::lists::Collect;
use crate::model::{Body, Comparison, Condition, Operand, Summand, Term};

impl Emitter<'_> {
    pub fn condition(&self, condition: &Condition) -> TokenStream {
        let each =
            |parts: &[Condition]| parts.iter().map(|part| self.condition(part)).collect_vec();
        match condition {
            Condition::Opaque(tokens) => self.setting().contained(tokens),
            Condition::Let(tokens) => tokens.clone(),
            Condition::Literal(value) => quote!(#value),
            Condition::Var(var) => quote::ToTokens::to_token_stream(&self.model.vars[*var].name),
            Condition::IsIn(query) => quote::ToTokens::to_token_stream(&query.local),
            Condition::Not(inside) => {
                let inside = self.condition(inside);
                quote!((!#inside))
            }
            Condition::All(parts) => {
                let parts = each(parts);
                quote!((#(#parts)&&*))
            }
            Condition::Any(parts) => {
                let parts = each(parts);
                quote!((#(#parts)||*))
            }
            Condition::Compare(left, comparison, right) => {
                let [left, right] = [left, right].map(|side| self.term(side));
                let sign = match comparison {
                    Comparison::Equal => quote!(==),
                    Comparison::NotEqual => quote!(!=),
                    Comparison::Less => quote!(<),
                    Comparison::AtMost => quote!(<=),
                    Comparison::Greater => quote!(>),
                    Comparison::AtLeast => quote!(>=),
                };
                quote!((#left #sign #right))
            }
        }
    }

    /// A sum is too wide to wrap: an `i64`, or with an opaque operand an `i128`.
    fn term(&self, term: &Term) -> TokenStream {
        let summands = match term {
            Term::Condition(condition) => return self.condition(condition),
            Term::Sum(summands) => summands,
        };
        let wide = if term.is_worked_out() {
            quote!(::core::primitive::i64)
        } else {
            quote!(::core::primitive::i128)
        };
        let summands = summands.iter().map(
            |Summand {
                 is_negated,
                 operand,
             }| {
                let sign = if *is_negated { quote!(-) } else { quote!(+) };
                match operand {
                    Operand::Number(number) => {
                        let number = Literal::i64_unsuffixed(*number);
                        quote!(#sign #number)
                    }
                    Operand::Var(var) => {
                        let name = &self.model.vars[*var].name;
                        quote!(#sign (#name as #wide))
                    }
                    Operand::Opaque(tokens) => {
                        let value = self.setting().contained(tokens);
                        let span = tokens
                            .clone()
                            .into_iter()
                            .next()
                            .map_or_else(proc_macro2::Span::call_site, |token| token.span());
                        let widen = quote::quote_spanned!(span=> __sm::widen);
                        quote!(#sign #widen(#value))
                    }
                }
            },
        );
        quote!(((0 as #wide) #(#summands)*))
    }

    /// Each `set` lends the fields anew, since the variables are written in between.
    pub fn assignments(&self, body: &Body, scope: &Scope) -> TokenStream {
        let assignments = body.assignments.iter().map(|&id| {
            let assignment = &self.model.assignments[id];
            let var = &self.model.vars[assignment.var];
            let mut value = self.term(&assignment.value);
            if !var.is_bool() {
                let ty = &var.ty;
                let [min, max] = [var.min, var.max].map(Literal::i64_unsuffixed);
                value = quote!(::core::cmp::Ord::clamp(#value, #min, #max) as #ty);
            }
            let own = self.var_local(assignment.var);
            let locals = self.locals([&assignment.code]);
            let fields = self.lend(scope, &assignment.code.names);
            let name = &var.name;
            quote!(machine.vars.#name = { #own #locals #fields #value };)
        });
        assignments.collect_tokens()
    }
}
