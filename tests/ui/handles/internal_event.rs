use state_machine::state_machine;

state_machine! {
    machine Torch;
    states { Lit, final Out }
    events { Dive, internal Douse }
    transitions { Lit + Dive => stay then Douse, Lit + Douse => Out }
}

fn main() {
    let mut torch = Torch::new();
    torch.send(TorchEvent::Douse);
    torch.at::<torch::Lit>().unwrap().on_douse();
}
