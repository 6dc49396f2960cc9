//! Writing what `AnimationManager.fromJSON` takes.

use super::bind::{Texture, missing_texture};
use crate::{Clip, ClipFault, Error, Frame, Library, Pace, Repeat, Settings, Sheet, limits};
use alloc::{
    format,
    string::{String, ToString},
    vec,
    vec::Vec,
};
use core::time::Duration;
use serde_json::{Value, json};

/// A frame's texture key, and its name or number.
type Reference<'a> = (&'a str, Value);

impl Library {
    /// The clips as a Phaser animations file. A frame's [`sheet`](Frame::sheet) is a position in
    /// `textures`.
    ///
    /// What Phaser has no setting for is spelled out in the frames: a reversed clip lists them
    /// backwards, and a yoyo that ends at its turn lists every pass. Markers go in a field that
    /// Phaser ignores.
    ///
    /// # Errors
    /// If a frame's texture is not in the list, or its atlas has no name that finds it.
    pub fn to_phaser_json(&self, textures: &[Texture<'_>]) -> Result<String, Error> {
        let animations = self
            .clips()
            .map(|clip| animation(clip, |frame| refer(clip, frame, textures)));
        Ok(document(&animations.collect::<Result<Vec<_>, _>>()?))
    }
}

impl Sheet {
    /// As [`Library::to_phaser_json`], with its atlas under the key `texture`. A sheet that was read
    /// from a Phaser animations file keeps its own keys.
    ///
    /// # Errors
    /// If the atlas has no name that finds one of the frames.
    pub fn to_phaser_json(&self, texture: &str) -> Result<String, Error> {
        let references = &self.references;
        if references.textures.is_empty() {
            return self
                .library()?
                .to_phaser_json(&[Texture::atlas(texture, &self.atlas)]);
        }
        let key = |sheet: u16| references.textures[usize::from(sheet)].as_str();
        let own = |frame: Frame| {
            Ok((
                key(frame.sheet),
                references
                    .names
                    .get(&frame)
                    .map_or(json!(frame.number), |name| json!(name)),
            ))
        };
        let mut ordered = Vec::new();
        for whole in &references.whole_textures {
            let mut written = animation(&whole.clip, own)?;
            written["frames"] = json!(key(whole.sheet));
            written["sortFrames"] = json!(whole.sorted);
            ordered.push((whole.position, written));
        }
        for (position, clip) in self.clips.iter().enumerate() {
            ordered.push((position, animation(clip, own)?));
        }
        ordered.sort_by_key(|(position, _)| *position);
        Ok(document(
            &ordered
                .into_iter()
                .map(|(_, written)| written)
                .collect::<Vec<_>>(),
        ))
    }
}

fn refer<'a>(clip: &Clip, frame: Frame, textures: &[Texture<'a>]) -> Result<Reference<'a>, Error> {
    let texture = textures
        .get(usize::from(frame.sheet))
        .ok_or_else(|| missing_texture(clip, &frame.sheet.to_string()))?;
    let Some(atlas) = texture.atlas else {
        return Ok((texture.key, json!(frame.number)));
    };
    match atlas.get(frame.number) {
        Some(region) if atlas.number(&region.name) == Some(frame.number) => {
            Ok((texture.key, json!(region.name)))
        }
        _ => Err(Error::MissingFrame {
            key: clip.key().into(),
            frame: frame.number.to_string(),
            nearest: None,
        }),
    }
}

fn document(animations: &[Value]) -> String {
    format!(
        "{:#}\n",
        json!({ "anims": animations, "globalTimeScale": 1 })
    )
}

fn animation<'a>(
    clip: &Clip,
    refer: impl Fn(Frame) -> Result<Reference<'a>, Error>,
) -> Result<Value, Error> {
    let mut settings = *clip.settings();
    let mut markers = vec![Vec::new(); clip.frames.len()];
    for (index, name) in clip.markers() {
        markers[index].push(name);
    }
    let mut frames = Vec::new();
    for (index, time) in spell_out(clip, &mut settings)? {
        let (key, frame) = refer(clip.frames[index])?;
        // To Phaser a duration of 0 is none, so a frame without time gets a nanosecond.
        let duration = time.map_or(Duration::ZERO, |time| time.max(Duration::from_nanos(1)));
        let mut written = json!({ "key": key, "frame": frame, "duration": millis(duration) });
        if !markers[index].is_empty() {
            written["markers"] = json!(markers[index]);
        }
        frames.push(written);
    }
    let mut written = json!({
        "key": clip.key(),
        "type": "frame",
        "frames": frames,
        "delay": millis(settings.delay),
        "repeat": match settings.repeat {
            Repeat::Times(count) => json!(count),
            Repeat::Forever => json!(-1),
        },
        "repeatDelay": millis(settings.repeat_delay),
        "yoyo": settings.yoyo,
        "showBeforeDelay": settings.show_before_delay,
        "showOnStart": settings.show_on_start,
        "hideOnComplete": settings.hide_on_complete,
    });
    match settings.pace {
        Pace::FrameRate(rate) => written["frameRate"] = json!(rate),
        Pace::Duration(duration) => written["duration"] = millis(duration),
    }
    Ok(written)
}

/// The positions to list, each with its own time. Clears the settings that the list now expresses.
fn spell_out(
    clip: &Clip,
    settings: &mut Settings,
) -> Result<Vec<(usize, Option<Duration>)>, Error> {
    let unrolled = match settings.repeat {
        Repeat::Times(repeats)
            if settings.yoyo && settings.end_at_turn && clip.frames.len() > 1 =>
        {
            Some(repeats)
        }
        _ => None,
    };
    let times = if unrolled.is_some() {
        clip.times().map(Some).collect()
    } else {
        clip.own_times.clone()
    };
    let mut way: Vec<_> = times.into_iter().enumerate().collect();
    if settings.reverse {
        way.reverse();
    }
    let Some(repeats) = unrolled else {
        return Ok(way);
    };

    let mut list = way.clone();
    for _ in 0..repeats {
        list.extend(way.iter().rev().skip(1));
        if let Some((_, Some(time))) = list.last_mut() {
            *time = time.saturating_add(settings.repeat_delay);
        }
        list.extend(way.iter().skip(1));
        if list.len() > limits::CLIP_FRAMES {
            return Err(clip.error(ClipFault::TooManyFrames));
        }
    }
    *settings = Settings {
        yoyo: false,
        repeat: Repeat::NEVER,
        repeat_delay: Duration::ZERO,
        ..*settings
    };
    Ok(list)
}

fn millis(time: Duration) -> Value {
    match u64::try_from(time.as_millis()) {
        Ok(whole) if Duration::from_millis(whole) == time => json!(whole),
        _ => json!(time.div_duration_f64(Duration::from_millis(1))),
    }
}
