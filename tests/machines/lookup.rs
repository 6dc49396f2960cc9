//! Large tables that run no code, which are packed into bytes.

use state_machine::{Outcome, state_machine};

#[test]
fn table_of_many_cells_finds_its_next_state() {
    state_machine! {
        #[allow(state_machine::unreachable_state, state_machine::unused_event)]
        machine Long;
        states {
            A0, A1, A2, A3, A4, A5, A6, A7, A8, A9, B0, B1, B2, B3, B4, B5, B6, B7, B8, B9, C0, C1, C2, C3, C4,
            C5, C6, C7, C8, C9, D0, D1, D2, D3, D4, D5, D6, D7, D8, D9, E0, E1, E2, E3, E4, E5, E6, E7, E8, E9,
            F0, F1, F2, F3, F4, F5, F6, F7, F8, F9, G0, G1, G2, G3, G4, G5,
        }
        events { Back, Last, E2, E3, E4, E5, E6, E7 }
        transitions { _ + Last => G5, G5 + Back => A1, _ + _ => ignore }
    }
    let mut long = Long::new();
    assert_eq!(long.send(LongEvent::Back), Outcome::Ignored);
    let (from, to) = (LongId::A0, LongId::G5);
    assert_eq!(long.send(LongEvent::Last), Outcome::Changed { from, to });
    long.send(LongEvent::Back);
    assert_eq!(long.id(), LongId::A1);
}

#[test]
fn table_of_more_than_256_states_finds_its_next_state() {
    state_machine! {
        #[allow(state_machine::unreachable_state)]
        machine Long;
        states {
            A0, A1, A2, A3, A4, A5, A6, A7, A8, A9, B0, B1, B2, B3, B4, B5, B6, B7, B8, B9, C0, C1, C2, C3, C4,
            C5, C6, C7, C8, C9, D0, D1, D2, D3, D4, D5, D6, D7, D8, D9, E0, E1, E2, E3, E4, E5, E6, E7, E8, E9,
            F0, F1, F2, F3, F4, F5, F6, F7, F8, F9, G0, G1, G2, G3, G4, G5, G6, G7, G8, G9, H0, H1, H2, H3, H4,
            H5, H6, H7, H8, H9, I0, I1, I2, I3, I4, I5, I6, I7, I8, I9, J0, J1, J2, J3, J4, J5, J6, J7, J8, J9,
            K0, K1, K2, K3, K4, K5, K6, K7, K8, K9, L0, L1, L2, L3, L4, L5, L6, L7, L8, L9, M0, M1, M2, M3, M4,
            M5, M6, M7, M8, M9, N0, N1, N2, N3, N4, N5, N6, N7, N8, N9, O0, O1, O2, O3, O4, O5, O6, O7, O8, O9,
            P0, P1, P2, P3, P4, P5, P6, P7, P8, P9, Q0, Q1, Q2, Q3, Q4, Q5, Q6, Q7, Q8, Q9, R0, R1, R2, R3, R4,
            R5, R6, R7, R8, R9, S0, S1, S2, S3, S4, S5, S6, S7, S8, S9, T0, T1, T2, T3, T4, T5, T6, T7, T8, T9,
            U0, U1, U2, U3, U4, U5, U6, U7, U8, U9, V0, V1, V2, V3, V4, V5, V6, V7, V8, V9, W0, W1, W2, W3, W4,
            W5, W6, W7, W8, W9, X0, X1, X2, X3, X4, X5, X6, X7, X8, X9, Y0, Y1, Y2, Y3, Y4, Y5, Y6, Y7, Y8, Y9,
            Z0, Z1, Z2, Z3, Z4, Z5, Z6, Z7, Z8, Z9,
        }
        events { Back, Last }
        transitions { _ + Last => Z9, Z9 + Back => A1, _ + _ => ignore }
    }
    let mut long = Long::new();
    assert_eq!(long.send(LongEvent::Back), Outcome::Ignored);
    let (from, to) = (LongId::A0, LongId::Z9);
    assert_eq!(long.send(LongEvent::Last), Outcome::Changed { from, to });
    long.send(LongEvent::Back);
    assert_eq!(long.id(), LongId::A1);
}

#[test]
fn ignored_event_drops_no_state() {
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

    static DROPS: AtomicU32 = AtomicU32::new(0);
    state_machine! {
        machine Door;
        states { Shut, Open }
        events { Push, Pull }
        transitions { Shut + Push => Open, Open + Pull => Shut, _ + _ => ignore }
    }
    impl Drop for DoorState {
        fn drop(&mut self) {
            DROPS.fetch_add(1, Relaxed);
        }
    }
    let mut door = Door::new();
    let before = DROPS.load(Relaxed);
    door.send(DoorEvent::Pull);
    assert_eq!(DROPS.load(Relaxed), before);
    door.send(DoorEvent::Push);
    assert_eq!(DROPS.load(Relaxed), before + 1);
}
