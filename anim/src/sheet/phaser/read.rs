//! Reading what `AnimationManager.fromJSON` takes.

use crate::{
    Clip, Frame, Repeat, limits,
    sheet::{
        draft::Draft,
        error::{LoadError, WarningKind},
        format::Format,
        json::{self, Flag, Millis, Name, Number, Scalar, Whole, is_set},
        loaded::Sheet,
        references::{References, WholeTexture},
    },
};
use alloc::{collections::BTreeMap, string::String, vec, vec::Vec};
use core::{fmt, time::Duration};
use serde::{
    Deserialize, Deserializer,
    de::{
        self, IntoDeserializer,
        value::{MapAccessDeserializer, SeqAccessDeserializer},
    },
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Document {
    anims: Vec<Animation>,
    global_time_scale: Option<Number>,
}

#[derive(Deserialize)]
#[serde(
    rename_all = "camelCase",
    expecting = "an animation with `key` and `frames`"
)]
struct Animation {
    key: Name,
    frames: Option<Frames>,
    default_texture_key: Option<Name>,
    sort_frames: Option<Flag>,
    frame_rate: Option<Name>,
    duration: Option<Millis>,
    delay: Option<Millis>,
    repeat: Option<Whole>,
    repeat_delay: Option<Millis>,
    yoyo: Option<Flag>,
    show_before_delay: Option<Flag>,
    show_on_start: Option<Flag>,
    hide_on_complete: Option<Flag>,
    random_frame: Option<Flag>,
}

enum Frames {
    List(Vec<Item>),
    WholeTexture(String),
}

/// A frame: an object, or just its `frame`.
struct Item(Fields);

#[derive(Default, Deserialize)]
struct Fields {
    key: Option<Name>,
    frame: Option<Picture>,
    duration: Option<Millis>,
    /// Not Phaser's: this crate writes it so that markers survive.
    markers: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(try_from = "Scalar")]
enum Picture {
    Number(u32),
    Name(String),
}

pub(in crate::sheet) fn read(
    text: &str,
    single: bool,
    mut draft: Draft,
) -> Result<Sheet, LoadError> {
    const VERDICT: &str = "not a Phaser animations file";
    let Document {
        mut anims,
        global_time_scale,
    } = if single {
        Document {
            anims: vec![json::parse(text, VERDICT)?],
            global_time_scale: None,
        }
    } else {
        json::parse(text, VERDICT)?
    };
    if let Some(Number(scale)) = global_time_scale.filter(|scale| (scale.0 - 1.0).abs() > 1e-9) {
        draft.warn(
            WarningKind::Unsupported,
            format_args!("`globalTimeScale` is {scale}, and is not applied; scale `dt` by it"),
        );
    }
    draft.separate_keys(anims.iter_mut().map(|animation| &mut animation.key.0))?;

    let mut table = Table::new(&anims);
    let mut whole_textures = Vec::new();
    for (position, animation) in anims.iter().enumerate() {
        let key = &animation.key.0;
        if is_set(animation.random_frame) {
            draft.warn(
                WarningKind::Unsupported,
                format_args!(
                    "clip `{key}`: `randomFrame` is not applied; play it with an `offset`"
                ),
            );
        }
        if let Some(Frames::WholeTexture(texture)) = &animation.frames {
            let clip = animation.configure(Clip::new(key, [0_u32; 0]))?;
            clip.settings
                .pace
                .check()
                .map_err(|fault| clip.error(fault))?;
            let (position, sorted) = (
                position - whole_textures.len(),
                animation.sort_frames.is_none_or(|flag| flag.0),
            );
            whole_textures.push(WholeTexture {
                position,
                clip,
                sheet: table.sheet(texture)?,
                sorted,
            });
            let message = format_args!(
                "clip `{key}` is all the frames of `{texture}`, and is left out until `bind` has that atlas"
            );
            draft.warn(WarningKind::ClipNeedsAtlas, message);
        } else {
            draft.add_clip(animation.clip(&mut table)?)?;
        }
    }
    Ok(Sheet {
        references: References {
            whole_textures,
            ..table.references
        },
        ..draft.finish(Format::Phaser)
    })
}

/// Numbers textures and named frames as they are first met.
#[derive(Default)]
struct Table<'a> {
    references: References,
    sheets: BTreeMap<&'a str, u16>,
    numbers: BTreeMap<(u16, &'a str), u32>,
    /// Above every number in the file, so that a stand-in is never also a numbered frame.
    next_stand_in: u32,
}

impl<'a> Table<'a> {
    fn new(animations: &[Animation]) -> Self {
        let numbers = animations
            .iter()
            .flat_map(Animation::items)
            .filter_map(|Item(item)| match item.frame {
                Some(Picture::Name(_)) => None,
                Some(Picture::Number(number)) => Some(number),
                None => Some(0),
            });
        Self {
            next_stand_in: numbers.max().map_or(0, |highest| highest + 1),
            ..Self::default()
        }
    }

    fn sheet(&mut self, texture: &'a str) -> Result<u16, LoadError> {
        if let Some(&sheet) = self.sheets.get(texture) {
            return Ok(sheet);
        }
        let sheet = u16::try_from(self.sheets.len())
            .map_err(|_| LoadError::too_large(self.sheets.len(), "textures"))?;
        self.sheets.insert(texture, sheet);
        self.references.textures.push(texture.into());
        Ok(sheet)
    }

    fn frame(&mut self, sheet: u16, picture: Option<&'a Picture>) -> Frame {
        let number = match picture {
            None => 0,
            Some(Picture::Number(number)) => *number,
            Some(Picture::Name(name)) => *self.numbers.entry((sheet, name)).or_insert_with(|| {
                self.references
                    .names
                    .insert(Frame::new(sheet, self.next_stand_in), name.clone());
                self.next_stand_in += 1;
                self.next_stand_in - 1
            }),
        };
        Frame::new(sheet, number)
    }
}

impl Animation {
    fn items(&self) -> &[Item] {
        if let Some(Frames::List(items)) = &self.frames {
            items
        } else {
            &[]
        }
    }

    fn clip<'a>(&'a self, table: &mut Table<'a>) -> Result<Clip, LoadError> {
        let mut frames = Vec::new();
        let mut default_sheet = None;
        for Item(item) in self.items() {
            let sheet = match (&item.key, default_sheet) {
                (Some(Name(texture)), _) => table.sheet(texture)?,
                (None, Some(sheet)) => sheet,
                (None, None) => *default_sheet.insert(
                    table.sheet(self.default_texture_key.as_ref().map_or("", |key| &key.0))?,
                ),
            };
            frames.push(table.frame(sheet, item.frame.as_ref()));
        }
        let mut clip = Clip::new(&self.key.0, frames);
        for (index, Item(item)) in self.items().iter().enumerate() {
            if let Some(time) = given(item.duration) {
                clip = clip.frame_time(index, time);
            }
            clip = item
                .markers
                .iter()
                .flatten()
                .fold(clip, |clip, name| clip.marker(index, name));
        }
        self.configure(clip)
    }

    fn configure(&self, mut clip: Clip) -> Result<Clip, LoadError> {
        // Anything but a number becomes NaN, so that the error names the clip.
        if let Some(Name(rate)) = &self.frame_rate {
            clip = clip.frame_rate(rate.trim().parse().unwrap_or(f64::NAN));
        } else if let Some(duration) = given(self.duration) {
            clip = clip.duration(duration);
        }
        let repeat = match self.repeat.unwrap_or_default() {
            Whole(-1) => Repeat::Forever,
            Whole(count) => Repeat::Times(u32::try_from(count).map_err(|_| {
                LoadError::malformed(format_args!(
                    "clip `{}`: `repeat` is {count}, but must be -1 or more",
                    self.key.0
                ))
            })?),
        };
        Ok(clip
            .repeat(repeat)
            .delay(given(self.delay).unwrap_or_default())
            .repeat_delay(given(self.repeat_delay).unwrap_or_default())
            .yoyo(is_set(self.yoyo))
            .show_before_delay(is_set(self.show_before_delay))
            .show_on_start(is_set(self.show_on_start))
            .hide_on_complete(is_set(self.hide_on_complete)))
    }
}

/// Phaser writes 0 for a time that is not set.
fn given(time: Option<Millis>) -> Option<Duration> {
    time.map(|millis| millis.0).filter(|time| !time.is_zero())
}

impl TryFrom<Scalar> for Picture {
    type Error = String;

    fn try_from(scalar: Scalar) -> Result<Self, String> {
        // Leaves room for a stand-in for every other value in the file.
        const HIGHEST: usize = u32::MAX as usize - limits::FILE_VALUES;
        if let Scalar::Text(name) = scalar {
            return Ok(Self::Name(name));
        }
        let Whole(number) = Number::try_from(scalar)?.try_into()?;
        let usable = u32::try_from(number)
            .ok()
            .filter(|&number| (number as usize) < HIGHEST);
        usable
            .map(Self::Number)
            .ok_or_else(|| alloc::format!("{number} is not a frame number"))
    }
}

impl<'de> Deserialize<'de> for Frames {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Frames;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("`frames` to be a list of frames or a texture's key")
            }

            fn visit_str<E>(self, texture: &str) -> Result<Frames, E> {
                Ok(Frames::WholeTexture(texture.into()))
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Frames, A::Error> {
                let mut items = Vec::deserialize(SeqAccessDeserializer::new(list))?;
                // Spare room could double the memory that a file of many clips takes.
                items.shrink_to_fit();
                Ok(Frames::List(items))
            }

            fn visit_map<A: de::MapAccess<'de>>(self, _: A) -> Result<Frames, A::Error> {
                Err(de::Error::custom(
                    "`frames` is an object, but Phaser takes a list of frames or a texture's key",
                ))
            }
        }

        deserializer.deserialize_any(Visitor)
    }
}

impl<'de> Deserialize<'de> for Item {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        fn bare<'de, E: de::Error>(value: impl IntoDeserializer<'de, E>) -> Result<Item, E> {
            Ok(Item(Fields {
                frame: Some(Picture::deserialize(value.into_deserializer())?),
                ..Fields::default()
            }))
        }

        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Item;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a frame: an object with `key` and `frame`, a name or a number")
            }

            fn visit_u64<E: de::Error>(self, number: u64) -> Result<Item, E> {
                bare(number)
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<Item, E> {
                bare(name)
            }

            fn visit_map<A: de::MapAccess<'de>>(self, object: A) -> Result<Item, A::Error> {
                let fields = Fields::deserialize(MapAccessDeserializer::new(object))?;
                if fields.key.is_none() && fields.frame.is_none() {
                    return Err(de::Error::custom("a frame has neither `key` nor `frame`"));
                }
                Ok(Item(fields))
            }
        }

        deserializer.deserialize_any(Visitor)
    }
}
