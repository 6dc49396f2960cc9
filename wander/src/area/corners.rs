//! A polygon's lists of corners, which are never read far past the limit.

use alloc::vec::Vec;

/// A closed chain of points.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
pub(crate) struct Corners(
    #[cfg_attr(feature = "serde", serde(deserialize_with = "capped::corners"))]
    pub(super)  Vec<[f32; 2]>,
);

impl Corners {
    pub(super) fn take(points: impl IntoIterator<Item: Into<[f32; 2]>>, room: &mut usize) -> Self {
        let corners = Self(points.into_iter().take(*room).map(Into::into).collect());
        *room -= corners.cost();
        corners
    }

    /// Its share of the limit. An empty chain counts too, or a list of them could be endless.
    pub(super) fn cost(&self) -> usize {
        self.0.len().max(1)
    }
}

#[cfg(feature = "serde")]
pub(super) mod capped {
    use alloc::vec::Vec;
    use core::fmt;

    use serde::de::{Deserialize, Deserializer, Error, SeqAccess, Visitor};

    use super::Corners;
    use crate::{Fault, limits};

    pub(super) fn corners<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<[f32; 2]>, D::Error> {
        input.deserialize_seq(Capped {
            expected: "a list of [x, y] corners",
            cost: |_| 1,
        })
    }

    pub(crate) fn holes<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Corners>, D::Error> {
        input.deserialize_seq(Capped {
            expected: "a list of holes, each a list of [x, y] corners",
            cost: Corners::cost,
        })
    }

    struct Capped<T> {
        expected: &'static str,
        cost: fn(&T) -> usize,
    }

    impl<'de, T: Deserialize<'de>> Visitor<'de> for Capped<T> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str(self.expected)
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<T>, A::Error> {
            let (mut items, mut total) = (Vec::new(), 0);
            while let Some(item) = list.next_element()? {
                total += (self.cost)(&item);
                if total > limits::CORNERS {
                    return Err(Error::custom(Fault::TooManyCorners));
                }
                items.push(item);
            }
            Ok(items)
        }
    }
}
