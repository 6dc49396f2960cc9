use state_machine::state_machine;

state_machine! {
    machine Login;
    error &'a str;
    states { Asking, final In }
    events<'a> { Line(&'a str) }
    transitions { Asking + Line(text) => In try if text.is_empty() { Err(text)? } }
}

fn main() {}
