//! Walking the frames and chunks of a file, and keeping those that matter.

use super::palette::PaletteChunk;
use crate::{
    limits,
    sheet::error::{LoadError, Place},
};
use alloc::{collections::BTreeMap, vec::Vec};
use aseprite_loader::binary::{
    chunk::{Chunk, parse_chunk},
    chunks::{
        cel::CelChunk,
        layer::LayerChunk,
        slice::{SliceChunk, parse_slice_chunk},
        tags::Tag,
        tileset::TilesetChunk,
    },
    color_depth::ColorDepth,
    header::{Header, parse_header},
    scalars::{dword, parse_string},
};

const HEADER_BYTES: usize = 128;
const FRAME_HEADER_BYTES: usize = 16;
const FRAME_MAGIC: [u8; 2] = [0xFA, 0xF1];
const CHUNK_HEADER_BYTES: usize = 6;

const OLD_PALETTE: u16 = 0x0004;
const OLDER_PALETTE: u16 = 0x0011;
const LAYER: u16 = 0x2004;
const CEL: u16 = 0x2005;
const CEL_EXTRA: u16 = 0x2006;
const TAGS: u16 = 0x2018;
const PALETTE: u16 = 0x2019;
const USER_DATA: u16 = 0x2020;
const OLD_SLICES: u16 = 0x2021;
const SLICE: u16 = 0x2022;
const TILESET: u16 = 0x2023;

pub(super) struct Sprite<'a> {
    pub(super) header: Header,
    pub(super) frames: Vec<Frame<'a>>,
    pub(super) layers: Vec<LayerChunk<'a>>,
    /// By id.
    pub(super) tilesets: BTreeMap<u32, TilesetChunk<'a>>,
    /// Each with its user data, like the slices.
    pub(super) tags: Vec<(Tag<'a>, Option<&'a str>)>,
    pub(super) slices: Vec<(SliceChunk<'a>, Option<&'a str>)>,
}

#[derive(Default)]
pub(super) struct Frame<'a> {
    pub(super) millis: u16,
    pub(super) cels: Vec<CelChunk<'a>>,
    /// User data, by position in `cels`.
    pub(super) cel_data: BTreeMap<usize, &'a str>,
    /// Only for indexed colour.
    pub(super) palettes: Vec<PaletteChunk<'a>>,
}

/// What the next chunk of user data belongs to.
#[derive(Clone, Copy)]
enum Owner {
    Other,
    LastCel,
    LastSlice,
    Tag(usize),
}

pub(super) fn damaged(cause: impl core::fmt::Display) -> LoadError {
    LoadError::malformed(format_args!("a damaged Aseprite file: {cause}"))
}

/// The bytes that are left of a part of the file, and where they start.
struct Reader<'a> {
    bytes: &'a [u8],
    offset: usize,
}

impl Reader<'_> {
    fn error(&self, cause: impl core::fmt::Display) -> LoadError {
        damaged(cause).at(Place::Byte(self.offset))
    }

    /// Splits off a part that starts with its own length.
    fn part(&mut self, what: &str, shortest: usize) -> Result<Self, LoadError> {
        let length = self
            .bytes
            .first_chunk()
            .map(|length| u32::from_le_bytes(*length) as usize);
        let Some((bytes, rest)) = length.and_then(|length| self.bytes.split_at_checked(length))
        else {
            return Err(self.error(format_args!("it ends in the middle of a {what}")));
        };
        if bytes.len() < shortest {
            return Err(self.error(format_args!("a {what} is too short")));
        }
        let part = Self {
            bytes,
            offset: self.offset,
        };
        *self = Self {
            bytes: rest,
            offset: self.offset + bytes.len(),
        };
        Ok(part)
    }

    /// Of a header whose length has been checked.
    fn word(&self, at: usize) -> u16 {
        u16::from_le_bytes([self.bytes[at], self.bytes[at + 1]])
    }

    fn after(&self, length: usize) -> Self {
        Self {
            bytes: &self.bytes[length..],
            offset: self.offset + length,
        }
    }
}

impl<'a> Sprite<'a> {
    pub(super) fn parse(bytes: &'a [u8]) -> Result<Self, LoadError> {
        let file = Reader { bytes, offset: 0 };
        let (_, header) =
            parse_header(bytes).map_err(|_| file.error("its header cannot be read"))?;
        if header.width == 0
            || header.height == 0
            || matches!(header.color_depth, ColorDepth::Unknown(_))
        {
            return Err(file.error("its header has no size, or an unknown colour depth"));
        }
        let mut sprite = Self {
            header,
            frames: Vec::new(),
            layers: Vec::new(),
            tags: Vec::new(),
            slices: Vec::new(),
            tilesets: BTreeMap::new(),
        };
        let mut frames = file.after(HEADER_BYTES);
        for _ in 0..header.frames {
            sprite.read_frame(&frames.part("frame", FRAME_HEADER_BYTES)?)?;
        }
        if header.color_depth == ColorDepth::Indexed
            && sprite
                .frames
                .first()
                .is_some_and(|first| first.palettes.is_empty())
        {
            return Err(damaged("it is indexed, and has no palette"));
        }
        Ok(sprite)
    }

    fn read_frame(&mut self, frame: &Reader<'a>) -> Result<(), LoadError> {
        if frame.bytes[4..6] != FRAME_MAGIC {
            return Err(frame.error("a frame does not start with its mark"));
        }
        // The count has a newer, wider field, which old files leave at 0.
        let count = match u32::from(frame.word(12)) | u32::from(frame.word(14)) << 16 {
            0 => frame.word(6).into(),
            count => count,
        };
        let mut chunks = frame.after(FRAME_HEADER_BYTES);
        let (mut read, mut owner) = (Frame::default(), Owner::Other);
        for _ in 0..count {
            let chunk = chunks.part("chunk", CHUNK_HEADER_BYTES)?;
            owner = self.read_chunk(&chunk, &mut read, owner).ok_or_else(|| {
                chunk.error(format_args!(
                    "a chunk of type {:#06x} cannot be read",
                    chunk.word(4)
                ))
            })?;
            if self.tags.len() > limits::FILE_CLIPS {
                return Err(LoadError::too_large(limits::FILE_CLIPS, "clips"));
            }
        }
        #[expect(
            deprecated,
            reason = "files from before frames had durations keep one in the header"
        )]
        let millis = Some(frame.word(8))
            .filter(|&millis| millis > 0)
            .unwrap_or(self.header.speed);
        self.frames.push(Frame { millis, ..read });
        Ok(())
    }

    /// `None` if it is damaged.
    fn read_chunk(
        &mut self,
        chunk: &Reader<'a>,
        frame: &mut Frame<'a>,
        owner: Owner,
    ) -> Option<Owner> {
        let body = &chunk.bytes[CHUNK_HEADER_BYTES..];
        let is_indexed = self.header.color_depth == ColorDepth::Indexed;
        match chunk.word(4) {
            LAYER | CEL | TAGS | SLICE | TILESET => {
                return Some(self.keep(parse_chunk(chunk.bytes).ok()?.1, frame));
            }
            USER_DATA => return Some(self.keep_user_data(user_text(body), frame, owner)),
            CEL_EXTRA => return Some(owner),
            OLD_SLICES => self.read_old_slices(body)?,
            PALETTE if is_indexed => frame.palettes.push(PaletteChunk::Rgba(body)),
            OLD_PALETTE if is_indexed => frame.palettes.push(PaletteChunk::Rgb(body)),
            OLDER_PALETTE if is_indexed => frame.palettes.push(PaletteChunk::SixBit(body)),
            _ => {}
        }
        Some(Owner::Other)
    }

    fn keep(&mut self, chunk: Chunk<'a>, frame: &mut Frame<'a>) -> Owner {
        match chunk {
            Chunk::Cel(cel) => {
                frame.cels.push(cel);
                return Owner::LastCel;
            }
            Chunk::Slice(slice) => {
                self.slices.push((slice, None));
                return Owner::LastSlice;
            }
            Chunk::Tags(chunk) => {
                let first = self.tags.len();
                self.tags
                    .extend(chunk.tags.into_iter().map(|tag| (tag, None)));
                return Owner::Tag(first);
            }
            Chunk::Layer(layer) => self.layers.push(layer),
            Chunk::Tileset(tileset) => _ = self.tilesets.insert(tileset.id, tileset),
            _ => {}
        }
        Owner::Other
    }

    fn keep_user_data(
        &mut self,
        text: Option<&'a str>,
        frame: &mut Frame<'a>,
        owner: Owner,
    ) -> Owner {
        match owner {
            Owner::LastCel => frame
                .cel_data
                .extend(text.map(|text| (frame.cels.len() - 1, text))),
            Owner::LastSlice => self
                .slices
                .last_mut()
                .into_iter()
                .for_each(|slice| slice.1 = text),
            // One follows for each tag.
            Owner::Tag(at) if at < self.tags.len() => {
                self.tags[at].1 = text;
                return Owner::Tag(at + 1);
            }
            _ => {}
        }
        Owner::Other
    }

    /// Older files keep all slices in one chunk.
    fn read_old_slices(&mut self, body: &'a [u8]) -> Option<()> {
        let (reserved, count) = dword(body).ok()?;
        let mut rest = reserved.get(8..)?;
        for _ in 0..count {
            let (after, slice) = parse_slice_chunk(rest).ok()?;
            self.slices.push((slice, None));
            rest = after;
        }
        Some(())
    }
}

/// Takes only the text: the properties that may follow it can nest without limit.
fn user_text(body: &[u8]) -> Option<&str> {
    const HAS_TEXT: u32 = 1;
    let (rest, flags) = dword(body).ok()?;
    Some(parse_string(rest).ok().filter(|_| flags & HAS_TEXT != 0)?.1)
}
