//! Aseprite's tags, which both of its formats have, and where the frames that they count are.

use crate::{Clip, Repeat};
use alloc::{collections::BTreeMap, format, string::String, vec::Vec};

pub(super) struct Tag {
    pub(super) name: String,
    pub(super) from: i64,
    /// Inclusive.
    pub(super) to: i64,
    /// `None` for one that is newer than this reader.
    pub(super) direction: Option<Direction>,
    /// Aseprite's `repeat`: how often the frames are passed through, in whichever direction. 0 is
    /// for ever.
    pub(super) ways: u32,
    /// The text of its user data.
    pub(super) data: Option<String>,
}

#[derive(Clone, Copy)]
pub(super) enum Direction {
    Forward,
    Reverse,
    PingPong,
    PingPongReverse,
}

/// Where the frames of an atlas come from.
#[derive(Default)]
pub(super) struct Placement {
    /// One for each frame of the atlas, by rising document.
    pub(super) origins: Vec<Origin>,
    /// The document of each tag.
    pub(super) tag_documents: Vec<usize>,
    /// The names of the layers that were exported apart, of one document after the other.
    pub(super) layers: Vec<String>,
}

#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub(super) document: usize,
    pub(super) layer: Option<usize>,
    /// The tag that it was exported for, if that is known.
    pub(super) tag: Option<usize>,
    /// As its document counts it.
    pub(super) frame: i64,
}

impl Placement {
    /// Documents of these lengths, with nothing left out.
    pub(super) fn whole_documents(lengths: &[i64], tag_documents: Vec<usize>) -> Self {
        let origins = lengths.iter().enumerate().flat_map(|(document, &length)| {
            (0..length).map(move |frame| Origin {
                document,
                layer: None,
                tag: None,
                frame,
            })
        });
        Self {
            origins: origins.collect(),
            tag_documents,
            layers: Vec::new(),
        }
    }

    pub(super) fn has_several_documents(&self) -> bool {
        self.origins
            .last()
            .is_some_and(|origin| origin.document > 0)
    }

    /// The second `arm` of a document is `arm#2`.
    pub(super) fn distinct_layer_names(&self) -> Vec<String> {
        let mut documents = BTreeMap::new();
        for origin in &self.origins {
            documents.insert(origin.layer, origin.document);
        }
        let mut uses = BTreeMap::new();
        let name = |(layer, name): (usize, &String)| {
            let count = uses
                .entry((documents.get(&Some(layer)), name.clone()))
                .or_insert(0);
            *count += 1;
            if *count == 1 {
                name.clone()
            } else {
                format!("{name}#{count}")
            }
        };
        self.layers.iter().enumerate().map(name).collect()
    }
}

impl Tag {
    pub(super) fn len(&self) -> i64 {
        self.to - self.from + 1
    }

    pub(super) fn direct(&self, clip: Clip) -> Clip {
        let reverse = matches!(
            self.direction,
            Some(Direction::Reverse | Direction::PingPongReverse)
        );
        let yoyo = matches!(
            self.direction,
            Some(Direction::PingPong | Direction::PingPongReverse)
        );
        // A pass of a yoyo is two ways, unless there is only one frame to go through.
        let two_ways = yoyo && clip.frames().len() > 1;
        let passes = if two_ways {
            self.ways.div_ceil(2)
        } else {
            self.ways
        };
        let repeat = passes.checked_sub(1).map_or(Repeat::Forever, Repeat::Times);
        clip.reverse(reverse)
            .yoyo(yoyo)
            .repeat(repeat)
            .end_at_turn(two_ways && self.ways % 2 == 1)
    }
}
