//! The stored form of a crowd: its members, and none of its layout.

use alloc::vec::Vec;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::members::Crowd;
use crate::Wanderer;
use crate::error::check;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Crowd", deny_unknown_fields)]
struct Save {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    members: Vec<Wanderer>,
    /// The index and the list of each member that follows one.
    waypoints: Vec<(usize, Vec<[f32; 2]>)>,
}

fn known_version<'de, D: Deserializer<'de>>(input: D) -> Result<u32, D::Error> {
    match u32::deserialize(input)? {
        VERSION => Ok(VERSION),
        other => Err(Error::custom(format_args!(
            "this crowd was saved in format version {other}, but only {VERSION} can be read"
        ))),
    }
}

impl Serialize for Crowd {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let save = Save {
            version: VERSION,
            members: self.members().collect(),
            waypoints: self
                .lists_in_use()
                .map(|(index, list)| (index, list.to_vec()))
                .collect(),
        };
        save.serialize(output)
    }
}

impl<'de> Deserialize<'de> for Crowd {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let save = Save::deserialize(input)?;
        let mut crowd = Self::from_iter(save.members);
        for (index, list) in save.waypoints {
            let damaged = |cause: &dyn core::fmt::Display| {
                Error::custom(format_args!(
                    "this saved crowd is damaged at member {index}: {cause}"
                ))
            };
            check::waypoints(&list).map_err(|error| damaged(&error))?;
            if index >= crowd.len() || crowd.waypoints.insert(index, list).is_some() {
                return Err(damaged(
                    &"`waypoints` names it twice, or there is no such member",
                ));
            }
        }
        Ok(crowd)
    }
}
