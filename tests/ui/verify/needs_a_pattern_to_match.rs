use state_machine::state_machine;

state_machine! {
    machine Walker;
    states { Idle, Walk(&'static [[f32; 2]]), Run }
    events { Route(&'static [[f32; 2]]), internal Hurry }
    transitions {
        Idle + Route(stops) => Walk(stops),
        Walk + Hurry        => Run,
        Run + after(1s)     => Idle,
        _ + _               => ignore,
    }
    hooks { enter Walk([_, _]) => then Hurry }
    verify { never Walk }
}

fn main() {}
