//! The class that scripts and the inspector see.

#![allow(
    missing_docs,
    clippy::must_use_candidate,
    reason = "`#[export]` makes a bare getter and setter for each field"
)]

use std::rc::Rc;
use std::time::Duration;

use anim::{ClipId, Event, EventKind, Library, Play, Player, Repeat};
use godot::classes::Texture2D;
use godot::classes::notify::CanvasItemNotification;
use godot::init::is_editor_hint;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo};

use super::sheet::{LoadedSheet, Loading, Source};
use super::sprite::{self, Shown};
use crate::activity::{Activity, put_off_freeing};
use crate::clock::{self, Clock, ProcessCallback, Tick};
use crate::report::{self, Checkup, StandingFault};

/// The most events that one `advance` reports. Handlers can make new ones without taking any time.
const MOST_EVENTS: usize = 16_384;

/// How often a clip is played.
#[derive(GodotConvert, Var, Export, Clone, Copy, Debug, PartialEq, Eq)]
#[godot(via = i64)]
#[non_exhaustive]
pub enum LoopMode {
    /// As often as the file says.
    FromSheet = 0,
    /// Once.
    Once = 1,
    /// Until it is stopped.
    Forever = 2,
}

/// Plays the clips of a sprite-sheet file on its parent, a `Sprite2D`, by setting its texture.
///
/// Players with the same files share what is loaded. A setting that changes applies from the next
/// call or frame.
#[derive(GodotClass)]
#[class(init, tool, base = Node2D)]
pub struct NpcAnimPlayer {
    /// An Aseprite, TexturePacker or Starling file.
    #[export(file = "*.json,*.xml,*.aseprite,*.ase")]
    pub sheet: GString,
    /// An image with the same layout, to use in place of the sheet's own.
    #[export]
    pub texture: Option<Gd<Texture2D>>,
    /// A Phaser animations file, whose clips take the place of the sheet's own.
    #[export(file = "*.json")]
    pub phaser_animations: GString,
    /// The clip to begin with.
    #[export]
    pub autoplay: GString,
    /// How often `play` and `chain` play a clip.
    #[export]
    #[var(pub, set)]
    #[init(val = LoopMode::FromSheet)]
    loop_mode: LoopMode,
    /// 2 is twice as fast.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    pub speed_scale: f64,
    /// When its time passes.
    #[export]
    #[var(pub, set)]
    #[init(val = ProcessCallback::Idle)]
    process_callback: ProcessCallback,

    player: Player,
    loaded: Option<(Source, Loading)>,
    shown: Shown,
    activity: Activity,
    fault: StandingFault,
    checkup: Checkup,
    base: Base<Node2D>,
}

#[godot_api]
impl NpcAnimPlayer {
    /// A value of `process_callback`.
    #[constant]
    const CALLBACK_PHYSICS: i64 = ProcessCallback::Physics as i64;
    /// A value of `process_callback`.
    #[constant]
    const CALLBACK_IDLE: i64 = ProcessCallback::Idle as i64;
    /// A value of `process_callback`.
    #[constant]
    const CALLBACK_MANUAL: i64 = ProcessCallback::Manual as i64;
    /// A value of `loop_mode`.
    #[constant]
    const LOOP_FROM_SHEET: i64 = LoopMode::FromSheet as i64;
    /// A value of `loop_mode`.
    #[constant]
    const LOOP_ONCE: i64 = LoopMode::Once as i64;
    /// A value of `loop_mode`.
    #[constant]
    const LOOP_FOREVER: i64 = LoopMode::Forever as i64;

    /// A clip showed its first frame.
    #[signal]
    pub fn clip_started(clip: StringName);

    /// A clip went on to a later frame. `index` counts from 0 within the clip.
    #[signal]
    pub fn frame_changed(index: i64);

    /// A frame with a marker was entered.
    #[signal]
    pub fn marker_reached(marker: StringName);

    /// A clip began another pass.
    #[signal]
    pub fn clip_looped(clip: StringName);

    /// A clip's last frame has had its time.
    #[signal]
    pub fn clip_finished(clip: StringName);

    /// A clip was stopped, or gave way to another, before it finished.
    #[signal]
    pub fn clip_stopped(clip: StringName);

    /// Plays a clip, unless it is playing now. With `keep_phase` it begins as far in as the present
    /// clip has come, so that a walker turns in mid-stride.
    #[func]
    pub fn play(&mut self, clip: StringName, #[opt(default = false)] keep_phase: bool) {
        let key = clip.to_string();
        let play = self.play_of(&key);
        let play = if keep_phase { play.keep_phase() } else { play };
        self.shown.forget_texture();
        self.call(|player, library| player.play_unless_playing(library, play));
    }

    /// Plays a clip after the present one and those that are chained to it.
    #[func]
    pub fn chain(&mut self, clip: StringName) {
        let key = clip.to_string();
        let play = self.play_of(&key);
        self.call(|player, library| player.chain(library, play));
    }

    /// Stops on the present frame, and drops the chained clips.
    #[func]
    pub fn stop(&mut self) {
        self.call(|player, library| {
            player.clear_chain();
            player.stop(library);
            Ok(())
        });
    }

    /// Holds the present frame until `resume`. `play` starts its clip afresh.
    #[func]
    pub fn pause(&mut self) {
        self.player.pause();
    }

    /// Ends a pause.
    #[func]
    pub fn resume(&mut self) {
        self.player.resume();
    }

    /// Whether a clip is running: not paused, stopped or finished.
    #[func]
    pub fn is_playing(&self) -> bool {
        self.player.is_playing()
    }

    /// The clip that it shows, or an empty name.
    #[func]
    pub fn get_clip(&self) -> StringName {
        self.player
            .clip()
            .map(|clip| self.name_of(clip))
            .unwrap_or_default()
    }

    /// The position of the present frame in its clip, or -1.
    #[func]
    pub fn get_frame(&self) -> i64 {
        self.player.index().map_or(-1, to_int)
    }

    /// Lets `delta` seconds pass. A clip that a handler plays gets the rest of that time.
    #[func]
    pub fn advance(&mut self, delta: f64) {
        let _busy = match self.activity.begin_advance() {
            Ok(busy) => busy,
            Err(cause) => return report::error(&self.base(), cause),
        };
        let advanced = clock::duration(delta).and_then(|dt| self.run(dt));
        self.fault.check(&self.base(), advanced);
    }

    /// Sets when its time passes.
    #[func]
    pub fn set_process_callback(&mut self, callback: ProcessCallback) {
        self.process_callback = callback;
        Clock::set(&mut self.base_mut(), callback);
    }

    /// Sets how often `play` and `chain` play a clip.
    #[func]
    pub fn set_loop_mode(&mut self, mode: LoopMode) {
        self.loop_mode = mode;
    }
}

impl NpcAnimPlayer {
    fn source(&self) -> Source {
        Source {
            sheet: self.sheet.clone(),
            phaser_animations: self.phaser_animations.clone(),
            texture: self.texture.clone(),
        }
    }

    fn loaded_sheet(&self) -> Option<&LoadedSheet> {
        let (_, loading) = self.loaded.as_ref()?;
        loading.as_deref().ok()
    }

    /// Lends the player and its clips, after taking up any setting that has changed.
    fn with_player<T>(
        &mut self,
        call: impl FnOnce(&mut Player, &Library) -> T,
    ) -> Result<T, String> {
        let source = self.source();
        if self
            .loaded
            .as_ref()
            .is_none_or(|(loaded, _)| *loaded != source)
        {
            self.take_up(source);
        }
        let (_, loading) = self.loaded.as_ref().ok_or("it has no sheet")?;
        let sheet = loading.as_ref().map_err(Clone::clone)?;
        apply_speed(&mut self.player, self.speed_scale)?;
        Ok(call(&mut self.player, &sheet.library))
    }

    /// Goes on with its clip if the new files have it, and else is as if it had played nothing.
    fn take_up(&mut self, source: Source) {
        let clip = self.player.clip();
        let loading = source.load();
        self.loaded = Some((source, loading.clone()));
        match (loading, clip) {
            (Ok(sheet), Some(clip)) if sheet.library.get(clip).is_some() => {
                self.player.refresh(&sheet.library);
            }
            _ => self.player = Player::new(),
        }
        for doubt in self.loaded_sheet().iter().flat_map(|sheet| &sheet.warnings) {
            report::warning(&self.base(), doubt);
        }
    }

    fn play_of<'a>(&self, key: &'a str) -> Play<'a> {
        match self.loop_mode {
            LoopMode::FromSheet => Play::new(key),
            LoopMode::Once => Play::new(key).repeat(Repeat::NEVER),
            LoopMode::Forever => Play::new(key).repeat(Repeat::Forever),
        }
    }

    fn call(&mut self, call: impl FnOnce(&mut Player, &Library) -> Result<(), anim::Error>) {
        let called = self.with_player(call).and_then(|result| {
            result.map_err(|error| error.to_string())?;
            self.show()
        });
        report::if_failed(&self.base(), called);
    }

    fn run(&mut self, mut dt: Duration) -> Result<(), String> {
        self.begin()?;
        for _ in 0..MOST_EVENTS {
            let event = self.with_player(|player, library| player.step(library, &mut dt))?;
            self.show()?;
            match event {
                Some(event) => self.announce(event),
                None => return Ok(()),
            }
            // A handler may have freed the sprite.
            if self.base().get_parent().is_none() {
                return Ok(());
            }
        }
        self.with_player(|player, library| drop(player.update(library, dt)))?;
        self.show()?;
        Err(format!(
            "one `advance` made {MOST_EVENTS} events, and no signal is sent for the rest"
        ))
    }

    fn show(&mut self) -> Result<(), String> {
        let sprite = sprite::of(&self.base())?;
        let frame = self.player.frame().zip(self.loaded_sheet());
        let texture = frame.map(|(frame, sheet)| sheet.texture(frame.number).cloned());
        let apply = self.shown.change(sprite, texture, self.player.is_visible());
        // The sprite sends signals of its own, whose handlers may call back.
        let _busy = self.activity.begin();
        let _unbound = self.base_mut();
        apply();
        Ok(())
    }

    fn name_of(&self, clip: ClipId) -> StringName {
        let clip = self
            .loaded_sheet()
            .and_then(|sheet| sheet.library.get(clip));
        clip.map(|clip| clip.key().into()).unwrap_or_default()
    }

    fn announce(&mut self, event: Event) {
        let clip = self.name_of(event.clip);
        match event.kind {
            EventKind::Start => self.signals().clip_started().emit(&clip),
            EventKind::Update => self.signals().frame_changed().emit(to_int(event.index)),
            EventKind::Repeat => self.signals().clip_looped().emit(&clip),
            EventKind::Complete => self.signals().clip_finished().emit(&clip),
            EventKind::Stop => self.signals().clip_stopped().emit(&clip),
            EventKind::Marker(_) => {
                let marker = self
                    .loaded_sheet()
                    .and_then(|sheet| event.marker(&sheet.library));
                if let Some(marker) = marker.map(StringName::from) {
                    self.signals().marker_reached().emit(&marker);
                }
            }
            _ => {}
        }
    }

    /// Plays `autoplay`, unless it has a clip.
    fn begin(&mut self) -> Result<(), String> {
        let has_clip = self.with_player(|player, _| player.clip().is_some())?;
        if has_clip || self.autoplay.is_empty() {
            return Ok(());
        }
        let key = self.autoplay.to_string();
        let play = self.play_of(&key);
        self.with_player(|player, library| player.play(library, play))?
            .map_err(|error| about_autoplay(&error))?;
        self.show()
    }

    fn check_up(&mut self) {
        let source = self.source();
        let loading = source.load();
        let is_new =
            self.loaded_sheet().map(std::ptr::from_ref) != loading.as_ref().ok().map(Rc::as_ptr);
        self.loaded = Some((source, loading));
        if is_new {
            // The inspector offers the clips' names.
            self.base_mut().notify_property_list_changed();
        }
        if self.checkup.are_new(self.get_configuration_warnings()) {
            self.base_mut().update_configuration_warnings();
        }
        self.base_mut().queue_redraw();
    }

    /// The first picture of `autoplay`, or else of the first clip.
    fn preview(&mut self) -> Option<()> {
        let sprite = sprite::of(&self.base()).ok()?;
        let sheet = self.loaded_sheet()?;
        let clip = sheet.library.get(&self.autoplay.to_string());
        let frame = clip
            .or_else(|| sheet.library.clips().next())?
            .frames()
            .first()?;
        let texture = sheet.texture(frame.number)?.clone();
        sprite::preview(&mut self.base_mut(), &sprite, &texture);
        Some(())
    }
}

#[godot_api]
impl INode2D for NpcAnimPlayer {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        if what == CanvasItemNotification::DRAW && is_editor_hint() {
            self.preview();
        }
        match Clock::tick(|| self.base().clone(), self.process_callback, what) {
            Some(Tick::Ready) => {
                if let Some(doubt) = sprite::warning(&self.base()) {
                    report::warning(&self.base(), doubt);
                }
                // A fault is left to the first frame, since a script may yet put it right.
                drop(self.begin());
            }
            Some(Tick::Advance(delta)) => self.advance(delta),
            Some(Tick::Free) if self.activity.is_busy() => put_off_freeing(&mut self.base_mut()),
            Some(Tick::Edit(delta)) if self.checkup.is_due(delta) => self.check_up(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let loading = self.source().load();
        let sheet = loading.as_deref();
        let autoplay = sheet
            .ok()
            .filter(|_| !self.autoplay.is_empty())
            .and_then(|sheet| {
                let unknown = sheet.library.id(&self.autoplay.to_string()).err()?;
                Some(about_autoplay(&unknown))
            });
        let faults = [
            sprite::of(&self.base()).err(),
            sheet.err().cloned(),
            autoplay,
            apply_speed(&mut Player::new(), self.speed_scale).err(),
            sprite::warning(&self.base()),
        ];
        let doubts = sheet.map_or(Vec::new(), |sheet| sheet.warnings.clone());
        report::to_packed(faults.into_iter().flatten().chain(doubts).collect())
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if let Some(sheet) = self
            .loaded_sheet()
            .filter(|_| property.property_name == "autoplay")
        {
            let keys: Vec<_> = sheet.library.clips().map(anim::Clip::key).collect();
            property.hint_info.hint = PropertyHint::ENUM_SUGGESTION;
            property.hint_info.hint_string = GString::from(&keys.join(","));
        }
    }
}

fn about_autoplay(error: &anim::Error) -> String {
    format!("`autoplay`: {error}")
}

fn apply_speed(player: &mut Player, scale: f64) -> Result<(), String> {
    if player.time_scale().to_bits() == scale.to_bits() {
        return Ok(());
    }
    player
        .set_time_scale(scale)
        .map_err(|error| format!("`speed_scale`: {error}"))
}

fn to_int(index: usize) -> i64 {
    i64::try_from(index).unwrap_or(i64::MAX)
}
