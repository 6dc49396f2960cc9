use state_machine::state_machine;

state_machine! {
    machine Till;
    vars {
        price: u16 = 0 in 0..=60_000,
        tax: u16 = 0 in 0..=60_000,
        total: u16 = 0 in 0..=60_000,
    }
    states { Idle, Paying }
    events { Scan(u16, u16), Pay }
    transitions {
        Idle + Scan(net, extra) => Paying set price = net set tax = extra set total = price + tax,
        Paying + Pay            => Idle,
        _ + _                   => ignore,
    }
    verify { never total < price }
}

fn main() {}
