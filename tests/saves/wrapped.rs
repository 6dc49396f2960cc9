//! Machines inside types that serde buffers, and serde under `cfg_attr`.

use std::fmt::Debug;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use state_machine::state_machine;

use crate::ms;

state_machine! {
    #[derive(Serialize, Deserialize)]
    machine Diver;
    vars { air: i8 = 0 in -9..=9, is_wet: bool = false }
    states {
        parallel Sea { group Legs { Float, Kick(u8, u8) }, group Hands { Empty, Net { fish: Option<u8> }, Rope(u8) } },
        Boat,
    }
    events { Work, Climb }
    transitions {
        Sea + Work       => Kick(1, 2) & Net { fish: Some(3) } set air = -4 set is_wet = true,
        Net + after(1s)  => Rope(5),
        Sea + Climb      => Boat,
        Boat + Climb     => deep history Sea,
        _ + _            => ignore,
    }
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[serde(tag = "kind")]
enum Tagged {
    Diver { brain: Diver },
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[serde(tag = "kind", content = "brain")]
enum Adjacent {
    Diver(Diver),
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[serde(untagged)]
enum Untagged {
    Number(u8),
    Diver(Diver),
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Flattened<T> {
    name: String,
    #[serde(flatten)]
    rest: T,
}

fn survives<T: Serialize + DeserializeOwned + Debug + PartialEq>(value: &T) {
    for bytes in [rmp_serde::to_vec_named(value), rmp_serde::to_vec(value)] {
        assert_eq!(&rmp_serde::from_slice::<T>(&bytes.unwrap()).unwrap(), value);
    }
    assert_eq!(&crate::by_json::<T>(value).unwrap(), value);
}

fn flattened<T>(rest: T) -> Flattened<T> {
    Flattened {
        name: "Ann".into(),
        rest,
    }
}

#[test]
fn machine_loads_from_inside_tagged_untagged_and_flattened_types() {
    let mut diver = Diver::new();
    let steps: [fn(&mut Diver); 4] = [
        |_| {},
        |diver| _ = diver.send(DiverEvent::Work),
        |diver| _ = diver.update(ms(1000)),
        |diver| _ = diver.send(DiverEvent::Climb),
    ];
    for step in steps {
        step(&mut diver);
        survives(&diver);
        survives(&Tagged::Diver {
            brain: diver.clone(),
        });
        survives(&Adjacent::Diver(diver.clone()));
        survives(&Untagged::Diver(diver.clone()));
        survives(&flattened(Tagged::Diver {
            brain: diver.clone(),
        }));
        survives(&flattened(diver.clone()));
    }
}

#[test]
fn serde_under_cfg_attr_follows_its_predicate() {
    state_machine! {
        #[cfg_attr(test, derive(Serialize), derive(serde::Deserialize))]
        machine With;
        vars { count: u8 = 2 in 0..=3 }
        states {
            #[cfg_attr(test, serde(alias = "Old"))]
            New { #[cfg_attr(not(test), serde(skip))] kept: u8, #[cfg_attr(test, serde(default))] added: u8 },
        }
        initial New { kept: 1, added: 1 };
    }
    struct Unsaved;
    state_machine! {
        #[cfg_attr(not(test), derive(Serialize, Deserialize))]
        machine Without;
        states { #[cfg_attr(not(test), serde(rename = "Other"))] Only(Unsaved) }
        initial Only(Unsaved);
    }
    let mut save = serde_json::to_value(With::new()).unwrap();
    assert_eq!(save["version"], 2);
    save["state"] = serde_json::json!({ "Old": { "kept": 5 } });
    let loaded: With = serde_json::from_value(save).unwrap();
    assert_eq!(loaded.state(), &WithState::New { kept: 5, added: 0 });
    assert!(Without::new().is_started());
}
