use state_machine::state_machine;

state_machine! {
    machine Quest;
    vars {
        no_type = 0,
        speed: f32 = 1.0,
        no_value: u8 in 0..=3,
        no_range: u8 = 255,
        no_end: u8 = 0 in 0,
        by_constant: u8 = 0 in 0..=MAX,
        too_wide: u8 = 0 in -1..=3,
        empty: u8 = 0 in 0..0,
        outside: u8 = 7 in 0..=3,
        huge: u64 = 0 in 0..=5_000_000_000,
        not_a_bool: bool = 0,
        ranged: bool = false in 0..=1,
        mut mutable: bool = true,
        #[serde(skip)]
        skipped: bool = true,
    }
    states { Road }
}

fn main() {}
