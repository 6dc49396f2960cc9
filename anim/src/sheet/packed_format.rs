//! The fields of TexturePacker's JSON, and of Aseprite's, which adds durations, tags and slices.
//!
//! A fault in a derived field refuses the file. A field that is newly read must not do that, or files
//! that used to load would fail: mark it `skip`, and fill it in the struct's own `Deserialize`.

use super::{
    draft::{Draft, narrow},
    error::LoadError,
    format::Format,
    json::{self, Entries, Flag, Millis, Name, Number, Whole, is_set},
    lenient::{Lenient, with_other_fields},
    tags::{Direction, Tag},
};
use crate::{Rect, Region, Slice, SliceKey};
use alloc::{
    format,
    string::{String, ToString},
    vec::Vec,
};
use serde::{Deserialize, Deserializer, de::IgnoredAny};

#[derive(Deserialize)]
pub(super) struct Document {
    pub(super) frames: Option<Entries<RawFrame>>,
    pub(super) textures: Option<Vec<RawPage>>,
    pub(super) animations: Option<Entries<Vec<Name>>>,
    pub(super) meta: Option<Meta>,
}

#[derive(Deserialize)]
#[serde(expecting = "a page with `image` and `frames`")]
pub(super) struct RawPage {
    pub(super) image: Option<String>,
    pub(super) size: Option<Size>,
    pub(super) scale: Option<Name>,
    pub(super) frames: Entries<RawFrame>,
}

#[derive(Default, Deserialize)]
#[serde(remote = "Self", expecting = "`meta` to be an object")]
pub(super) struct Meta {
    app: Option<Name>,
    pub(super) image: Option<String>,
    pub(super) size: Option<Size>,
    pub(super) scale: Option<Name>,
    #[serde(rename = "frameTags")]
    pub(super) tags: Option<Vec<RawTag>>,
    pub(super) slices: Option<Vec<RawSlice>>,
    related_multi_packs: Option<Vec<Lenient<String>>>,
    /// The first, since some packers write two.
    #[serde(skip)]
    version: Option<Name>,
    #[serde(skip)]
    pub(super) layers: Vec<RawLayer>,
}

impl<'de> Deserialize<'de> for Meta {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut version = None;
        let mut layers = Vec::new();
        let meta = Self::deserialize(with_other_fields(deserializer, |key, value| match key {
            "version" if version.is_none() => version = value.read(),
            "layers" => layers = value.read().unwrap_or_default(),
            _ => {}
        }))?;
        Ok(Self {
            version,
            layers,
            ..meta
        })
    }
}

#[derive(Deserialize)]
#[serde(
    remote = "Self",
    rename_all = "camelCase",
    expecting = "a frame: an object with the rectangle `frame`"
)]
pub(super) struct RawFrame {
    #[serde(alias = "fileName")]
    filename: Option<Name>,
    name: Option<Name>,
    frame: Area,
    rotated: Option<Flag>,
    trimmed: Option<Flag>,
    sprite_source_size: Option<Trim>,
    source_size: Option<Size>,
    pivot: Option<Point>,
    anchor: Option<Point>,
    duration: Option<Millis>,
    /// `flipX` and `flipY`, each `None` if it is neither true nor false.
    #[serde(skip)]
    flips: [Option<bool>; 2],
    /// Whether it has the mesh of a frame that was packed as a polygon.
    #[serde(skip)]
    pub(super) is_polygon: bool,
}

impl<'de> Deserialize<'de> for RawFrame {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut flips = [Some(false); 2];
        let mut is_polygon = false;
        let frame = Self::deserialize(with_other_fields(deserializer, |key, value| match key {
            "flipX" => flips[0] = value.read().map(is_set),
            "flipY" => flips[1] = value.read().map(is_set),
            "triangles" => is_polygon = matches!(value.read(), Some(Some(IgnoredAny))),
            _ => {}
        }))?;
        Ok(Self {
            flips,
            is_polygon,
            ..frame
        })
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "a rectangle with `x`, `y`, `w` and `h`")]
struct Area {
    x: Number,
    y: Number,
    #[serde(alias = "width")]
    w: Number,
    #[serde(alias = "height")]
    h: Number,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, expecting = "a rectangle with `x`, `y`, `w` and `h`")]
struct Trim {
    x: Number,
    y: Number,
    w: Option<Number>,
    h: Option<Number>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "a size with `w` and `h`")]
pub(super) struct Size {
    #[serde(alias = "width")]
    pub(super) w: Number,
    #[serde(alias = "height")]
    pub(super) h: Number,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "a point with `x` and `y`")]
struct Point {
    x: Number,
    y: Number,
}

#[derive(Deserialize)]
#[serde(remote = "Self", expecting = "a tag with `name`, `from` and `to`")]
pub(super) struct RawTag {
    name: Option<Name>,
    from: Whole,
    to: Whole,
    direction: Option<Name>,
    repeat: Option<Whole>,
    #[serde(skip)]
    data: Option<Name>,
}

impl<'de> Deserialize<'de> for RawTag {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut data = None;
        let tag = Self::deserialize(with_other_fields(deserializer, |key, value| {
            if key == "data" {
                data = value.read();
            }
        }))?;
        Ok(Self { data, ..tag })
    }
}

#[derive(Deserialize)]
#[serde(expecting = "a slice with `name` and `keys`")]
pub(super) struct RawSlice {
    name: Name,
    data: Option<Name>,
    keys: Option<Vec<RawSliceKey>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a slice key with `frame` and `bounds`")]
struct RawSliceKey {
    frame: Whole,
    bounds: Area,
    center: Option<Area>,
    pivot: Option<Point>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct RawLayer {
    pub(super) name: Name,
    pub(super) blend_mode: Option<Name>,
    pub(super) cels: Option<Vec<RawCel>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct RawCel {
    pub(super) frame: Whole,
    pub(super) z_index: Option<Whole>,
    pub(super) data: Option<Name>,
}

impl Document {
    pub(super) fn parse(text: &str) -> Result<Self, LoadError> {
        let document: Self = json::parse(text, "not an Aseprite or TexturePacker atlas")?;
        if document.frames.is_none() && document.textures.is_none() {
            return Err(LoadError::unknown_format(
                "it has no `frames` or `textures`",
            ));
        }
        Ok(document)
    }

    pub(super) fn version(&self) -> String {
        let version = self.meta.as_ref().and_then(|meta| meta.version.as_ref());
        version.map(|name| name.0.clone()).unwrap_or_default()
    }

    pub(super) fn is_multi_pack(&self) -> bool {
        let related = self
            .meta
            .as_ref()
            .and_then(|meta| meta.related_multi_packs.as_ref());
        related.is_some_and(|files| !files.is_empty())
    }

    /// Puts the folder in front of its paths, and returns those of the rest of its multi-pack.
    pub(super) fn move_to_folder(&mut self, folder: &str) -> Vec<String> {
        let meta = self.meta.get_or_insert_default();
        let pages = self
            .textures
            .iter_mut()
            .flatten()
            .map(|page| &mut page.image);
        for image in pages.chain([&mut meta.image]).flatten() {
            image.insert_str(0, folder);
        }
        let related = meta.related_multi_packs.take().into_iter().flatten();
        let path = |name: Lenient<String>| {
            let name = name.0.unwrap_or_default().replace('\\', "/");
            format!("{folder}{}", name.trim_start_matches("./"))
        };
        related.map(path).collect()
    }

    pub(super) fn format(&self) -> Result<Format, LoadError> {
        let from_aseprite = self.meta.as_ref().is_some_and(|meta| {
            let app = meta
                .app
                .as_ref()
                .map(|app| app.0.to_ascii_lowercase())
                .unwrap_or_default();
            meta.tags.is_some() || app.contains("aseprite") || app.contains("libresprite")
        });
        let (format, enabled) = if from_aseprite {
            (Format::AsepriteJson, cfg!(feature = "aseprite-json"))
        } else {
            (Format::TexturePacker, cfg!(feature = "texture-packer"))
        };
        if enabled {
            Ok(format)
        } else {
            Err(format.disabled())
        }
    }
}

impl RawFrame {
    pub(super) fn region(
        self,
        key: Option<String>,
        number: usize,
        page: usize,
        format: Format,
        draft: &mut Draft,
    ) -> Result<Region, LoadError> {
        let name = key
            .or(self.filename.or(self.name).map(|name| name.0))
            .unwrap_or_else(|| number.to_string());
        let Area { x, y, w, h } = self.frame;
        let (position, size) = (
            draft.pixels(&name, [x.0, y.0])?,
            draft.pixels(&name, [w.0, h.0])?,
        );
        let mut region = Region::new(name, page, position, size);
        region.rotated = is_set(self.rotated);
        region.pivot = self
            .anchor
            .or(self.pivot)
            .map(|point| [narrow(point.x.0), narrow(point.y.0)]);
        region.duration = self.duration.map(|millis| millis.0);

        // Engines ignore the trim of a frame that says it has none, so packers leave anything there.
        let from_aseprite = format == Format::AsepriteJson;
        if from_aseprite || self.trimmed.is_none_or(|trimmed| trimmed.0) {
            let trim = self.sprite_source_size.unwrap_or_default();
            // Aseprite's inner padding is part of `frame`, on every side, and not of the trim.
            let padding = |packed: Number, trimmed: Option<Number>| {
                trimmed
                    .filter(|_| from_aseprite)
                    .map_or(0.0, |trimmed| (packed.0 - trimmed.0).max(0.0) / 2.0)
            };
            region.offset = draft.signed_pixels(
                &region.name,
                [trim.x.0 - padding(w, trim.w), trim.y.0 - padding(h, trim.h)],
            )?;
            if let Some(Size { w, h }) = self.source_size {
                region.source_size = draft.pixels(&region.name, [w.0, h.0])?;
            }
        }
        region.flip(draft.flips(&region.name, self.flips));
        Ok(region)
    }
}

impl RawTag {
    pub(super) fn build(self) -> Result<Tag, LoadError> {
        let name = self.name.unwrap_or_default().0;
        let direction = match self
            .direction
            .unwrap_or_default()
            .0
            .trim()
            .to_ascii_lowercase()
            .as_str()
        {
            "forward" | "" => Some(Direction::Forward),
            "reverse" => Some(Direction::Reverse),
            "pingpong" => Some(Direction::PingPong),
            "pingpong_reverse" => Some(Direction::PingPongReverse),
            _ => None,
        };
        let Whole(ways) = self.repeat.unwrap_or_default();
        let ways = u32::try_from(ways).map_err(|_| {
            LoadError::malformed(format_args!(
                "tag `{name}` has a `repeat` of {ways}, which is negative"
            ))
        })?;
        Ok(Tag {
            name,
            from: self.from.0,
            to: self.to.0,
            direction,
            ways,
            data: self.data.map(|data| data.0),
        })
    }
}

impl RawSlice {
    pub(super) fn build(self, draft: &mut Draft) -> Result<Slice, LoadError> {
        let name = self.name.0;
        let rect = |Area { x, y, w, h }, draft: &mut Draft| {
            Ok::<_, LoadError>(Rect {
                position: draft.signed_pixels(&name, [x.0, y.0])?,
                size: draft.pixels(&name, [w.0.max(0.0), h.0.max(0.0)])?,
            })
        };
        let mut keys = Vec::new();
        for key in self.keys.unwrap_or_default() {
            keys.push(SliceKey {
                frame: u32::try_from(key.frame.0).unwrap_or(0),
                bounds: rect(key.bounds, draft)?,
                center: key.center.map(|center| rect(center, draft)).transpose()?,
                pivot: key
                    .pivot
                    .map(|Point { x, y }| draft.signed_pixels(&name, [x.0, y.0]))
                    .transpose()?,
            });
        }
        Ok(Slice {
            name,
            data: self.data.map(|data| data.0),
            keys,
        })
    }
}
