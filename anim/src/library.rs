//! The clips that players share.

use crate::{Clip, ClipId, ClipRef, Error, nearest::nearest, track::Track};
use alloc::{borrow::ToOwned, string::String, vec, vec::Vec};
use core::{fmt, mem, ops::RangeInclusive};

/// Checked clips, by key.
///
/// It can change while players use it. A player whose clip was replaced goes on with the new one
/// from its next frame, and one whose clip is gone stops there;
/// [`Player::refresh`](crate::Player::refresh) makes either happen at once.
#[derive(Clone, Default)]
pub struct Library {
    /// In the order they were added.
    tracks: Vec<Track>,
    /// Positions in `tracks`, by the low bits of the id and then the next free slot. `core` has no
    /// hash map, and players look their clip up as they go.
    slots: Vec<usize>,
    changes: Vec<Change>,
}

const FREE: usize = usize::MAX;

/// Something that happened to a [`Library`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// A clip with a new key came in.
    Added(ClipId),
    /// A clip took the place of another with its key.
    Replaced(ClipId),
    /// A clip was taken out.
    Removed(ClipId),
}

impl Library {
    /// A library without clips.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            tracks: Vec::new(),
            slots: Vec::new(),
            changes: Vec::new(),
        }
    }

    /// A library of these clips.
    ///
    /// # Errors
    /// As [`add`](Self::add), for the first clip that is refused.
    pub fn from_clips(clips: impl IntoIterator<Item = Clip>) -> Result<Self, Error> {
        let mut library = Self::new();
        for clip in clips {
            library.add(clip)?;
        }
        Ok(library)
    }

    /// Adds a clip under a new key.
    ///
    /// # Errors
    /// If the key is taken or the clip cannot be played. The library is then unchanged.
    pub fn add(&mut self, clip: Clip) -> Result<ClipId, Error> {
        let id = clip.id();
        if let Some(other) = self.track(id) {
            let other = other.clip.key.clone();
            return Err(if other == clip.key {
                Error::DuplicateKey { key: other }
            } else {
                Error::SameId {
                    key: clip.key,
                    other,
                }
            });
        }
        let track = Track::new(clip)?;
        self.tracks.push(track);
        if self.tracks.len() * 4 > self.slots.len() {
            self.refill_slots();
        } else {
            self.take_slot(self.tracks.len() - 1);
        }
        self.changes.push(Change::Added(id));
        Ok(id)
    }

    /// Puts a clip in the place of the one with its key, and returns the old one. Its time grows with
    /// the library; to replace many, [`reload`](Self::reload).
    ///
    /// # Errors
    /// If no clip has the key or the new one cannot be played. The library is then unchanged.
    pub fn replace(&mut self, clip: Clip) -> Result<Clip, Error> {
        let position = self.locate(clip.key().into())?;
        let old = mem::replace(&mut self.tracks[position], Track::new(clip)?);
        self.changes.push(Change::Replaced(old.id));
        Ok(old.clip)
    }

    /// Names a frame of a clip that is already here, as [`Clip::marker`] does. Most file formats
    /// have no markers, so this is how an imported clip gets its own. It counts as a
    /// [`replace`](Self::replace).
    ///
    /// # Errors
    /// If there is no such clip or frame. The library is then unchanged.
    pub fn add_marker<'a>(
        &mut self,
        clip: impl Into<ClipRef<'a>>,
        index: usize,
        name: impl Into<String>,
    ) -> Result<(), Error> {
        let marked = self.find(clip.into())?.clip.clone().marker(index, name);
        self.replace(marked).map(drop)
    }

    /// Names a run of frames of a clip that is already here, as [`Clip::marker_range`] does. It
    /// counts as a [`replace`](Self::replace).
    ///
    /// # Errors
    /// If there is no such clip or frame. The library is then unchanged.
    pub fn add_marker_range<'a>(
        &mut self,
        clip: impl Into<ClipRef<'a>>,
        indices: RangeInclusive<usize>,
        name: impl Into<String>,
    ) -> Result<(), Error> {
        let clip = self.find(clip.into())?.clip.clone();
        self.replace(clip.marker_range(indices, name)).map(drop)
    }

    /// Takes a clip out, in time that grows with the library.
    ///
    /// # Errors
    /// If there is no such clip.
    pub fn remove<'a>(&mut self, clip: impl Into<ClipRef<'a>>) -> Result<Clip, Error> {
        let old = self.tracks.remove(self.locate(clip.into())?);
        self.refill_slots();
        self.changes.push(Change::Removed(old.id));
        Ok(old.clip)
    }

    /// Takes on the clips of `newer`, and records as changes only those that differ.
    pub fn reload(&mut self, newer: Self) {
        let gone = self
            .tracks
            .iter()
            .filter(|old| newer.track(old.id).is_none());
        self.changes.extend(gone.map(|old| Change::Removed(old.id)));
        for new in &newer.tracks {
            match self.track(new.id) {
                None => self.changes.push(Change::Added(new.id)),
                Some(old) if old != new => self.changes.push(Change::Replaced(new.id)),
                Some(_) => {}
            }
        }
        self.tracks = newer.tracks;
        self.slots = newer.slots;
    }

    /// The changes since the last call, oldest first.
    pub fn take_changes(&mut self) -> Vec<Change> {
        mem::take(&mut self.changes)
    }

    /// The clip with this key or id.
    #[must_use]
    pub fn get<'a>(&self, clip: impl Into<ClipRef<'a>>) -> Option<&Clip> {
        Some(&self.tracks[self.position(clip.into())?].clip)
    }

    /// The id of a key, checked against the library.
    ///
    /// # Errors
    /// If there is no such clip. The error names the nearest key.
    pub fn id(&self, key: &str) -> Result<ClipId, Error> {
        Ok(self.find(key.into())?.id)
    }

    /// The clips, in the order they were added.
    #[must_use]
    pub fn clips(&self) -> impl ExactSizeIterator<Item = &Clip> {
        self.tracks.iter().map(|track| &track.clip)
    }

    /// The number of clips.
    #[must_use]
    pub fn len(&self) -> usize {
        self.tracks.len()
    }

    /// Whether it has no clips.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.tracks.is_empty()
    }

    pub(crate) fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    #[inline]
    pub(crate) fn track(&self, id: ClipId) -> Option<&Track> {
        self.track_by_bits(id.to_bits())
    }

    /// For a player's own bits, which are all zero while it has no clip.
    #[inline]
    pub(crate) fn track_by_bits(&self, id: u64) -> Option<&Track> {
        self.probe(id).map(|(_, track)| track)
    }

    pub(crate) fn find(&self, clip: ClipRef<'_>) -> Result<&Track, Error> {
        Ok(&self.tracks[self.locate(clip)?])
    }

    fn locate(&self, clip: ClipRef<'_>) -> Result<usize, Error> {
        self.position(clip).ok_or_else(|| match clip.key {
            Some(key) => Error::UnknownKey {
                key: key.to_owned(),
                nearest: nearest(key, self.clips().map(Clip::key)),
            },
            None => Error::UnknownId { id: clip.id },
        })
    }

    fn position(&self, clip: ClipRef<'_>) -> Option<usize> {
        let (position, track) = self.probe(clip.id.to_bits())?;
        clip.key
            .is_none_or(|key| key == track.clip.key)
            .then_some(position)
    }

    #[inline]
    fn probe(&self, id: u64) -> Option<(usize, &Track)> {
        let mut slot = first_slot(id);
        loop {
            let position = *self.slots.get(slot & self.slots.len().wrapping_sub(1))?;
            let track = self.tracks.get(position)?;
            if track.id_bits == id {
                return Some((position, track));
            }
            slot = slot.wrapping_add(1);
        }
    }

    fn take_slot(&mut self, position: usize) {
        let mask = self.slots.len() - 1;
        let mut slot = first_slot(self.tracks[position].id_bits) & mask;
        while self.slots[slot] != FREE {
            slot = (slot + 1) & mask;
        }
        self.slots[slot] = position;
    }

    fn refill_slots(&mut self) {
        self.slots = vec![FREE; (self.tracks.len() * 8).next_power_of_two()];
        (0..self.tracks.len()).for_each(|position| self.take_slot(position));
    }
}

#[inline]
#[expect(
    clippy::cast_possible_truncation,
    reason = "only the low bits are used"
)]
fn first_slot(id: u64) -> usize {
    id as usize
}

/// Libraries are equal if they hold the same clips in the same order.
impl PartialEq for Library {
    fn eq(&self, other: &Self) -> bool {
        self.tracks == other.tracks
    }
}

impl fmt::Debug for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clips()).finish()
    }
}
