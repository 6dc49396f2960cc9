//! Version 2, which a table with `vars` writes.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use state_machine::state_machine;

use crate::{by_each_format, by_json, by_postcard, ms};

state_machine! {
    #[derive(Serialize, Deserialize)]
    machine Quest;
    vars { keys: u8 = 1 in 0..=3, karma: i64 = 0 in -300..=300, met_king: bool = false }
    states { Road, Castle { room: u8 } }
    events { Enter }
    transitions {
        Road + Enter       => Castle { room: 4 } set keys = 3 set karma = -200 set met_king = true,
        Castle + after(2s) => Road,
        _ + _              => ignore,
    }
}

state_machine! {
    #[derive(Serialize, Deserialize)]
    machine Plain;
    states { Road, Castle { room: u8 } }
    transitions { Road => Castle, Castle + after(2s) => Road }
}

fn played() -> Quest {
    let mut quest = Quest::new();
    quest.send(QuestEvent::Enter);
    quest.update(ms(500));
    quest
}

fn edited(edit: impl FnOnce(&mut Value)) -> Result<Quest, String> {
    let mut save = serde_json::to_value(played()).unwrap();
    edit(&mut save);
    serde_json::from_value(save).map_err(|error| error.to_string())
}

#[test]
fn variables_survive_each_format() {
    for quest in by_each_format::<Quest>(&played()) {
        assert_eq!(quest, played());
    }
}

#[test]
fn kept_samples_load_and_are_what_is_written() {
    let (json, postcard) = (
        include_str!("quest-v2.json"),
        include_bytes!("quest-v2.postcard"),
    );
    assert_eq!(serde_json::from_str::<Quest>(json).unwrap(), played());
    assert_eq!(postcard::from_bytes::<Quest>(postcard).unwrap(), played());
    assert_eq!(
        serde_json::to_value(played()).unwrap(),
        serde_json::from_str::<Value>(json).unwrap()
    );
    assert_eq!(postcard::to_allocvec(&played()).unwrap(), postcard);
}

#[test]
fn version_1_loads_with_the_first_values() {
    let mut old = Plain::from_state(PlainState::Castle { room: 2 });
    old.update(ms(1500));
    assert_eq!(serde_json::to_value(&old).unwrap()["version"], 1);
    for mut quest in by_each_format::<Quest>(&old) {
        assert_eq!(quest.vars(), Quest::new().vars());
        assert!(quest.update(ms(500)).is_changed());
    }
}

#[test]
fn version_1_leaves_the_fields_after_it_alone() {
    let (_, next): (Quest, u8) = by_postcard(&(Plain::new(), 7_u8)).unwrap();
    assert_eq!(next, 7);
    let bytes = rmp_serde::to_vec(&(Plain::new(), 7_u8)).unwrap();
    assert_eq!(rmp_serde::from_slice::<(Quest, u8)>(&bytes).unwrap().1, 7);
}

#[test]
fn table_without_variables_refuses_version_2() {
    let error = by_json::<Plain>(&played()).unwrap_err().to_string();
    assert!(
        error.contains("holds variables, and this table has none"),
        "{error}"
    );
    assert!(by_postcard::<Plain>(&played()).is_err());
}

#[test]
fn variable_that_the_save_lacks_has_its_first_value() {
    let quest = edited(|save| save["vars"] = json!({ "karma": 5 })).unwrap();
    assert_eq!((quest.vars().keys, quest.vars().karma), (1, 5));
}

#[test]
fn wrong_variables_are_refused_by_name() {
    for (vars, words) in [
        (json!({ "keys": 4 }), "`keys` at 4, outside its range 0..=3"),
        (json!({ "keys": 257 }), "`keys` at 257"),
        (json!({ "met_king": 2 }), "`met_king` at 2"),
        (
            json!({ "gold": 1 }),
            "`gold`, which has been removed or renamed",
        ),
        (json!({ "keys": 1.5 }), "a whole number or a `bool`"),
    ] {
        let error = edited(|save| save["vars"] = vars).unwrap_err();
        assert!(error.contains(words), "{error}");
    }
    let twice = serde_json::to_string(&played())
        .unwrap()
        .replace("\"karma\":-200", "\"keys\":0");
    let error = serde_json::from_str::<Quest>(&twice)
        .unwrap_err()
        .to_string();
    assert!(error.contains("`keys` twice"), "{error}");
}

#[test]
fn version_must_agree_with_the_fields() {
    assert!(edited(|save| save["version"] = json!(1)).is_err());
    assert!(edited(|save| drop(save.as_object_mut().unwrap().remove("vars"))).is_err());
}
