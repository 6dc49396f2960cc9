//! An animation player as a component.

use std::sync::Arc;
use std::time::Duration;

use anim::{Animator, AnimatorState, Error, Library, Player};
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::sheet::SheetAsset;
use super::written::{Shown, Written};
use crate::definition::{Call, Closure, Definition, Shared};
use crate::readiness::Defined;

type AnyOrder = dyn Fn(&mut Player, &Library) -> Result<(), Error> + Send + Sync;

#[derive(TypePath, Serialize, Deserialize, Clone)]
enum Order {
    Play(String),
    PlayUnlessCurrent(String),
    SetPose(String),
    PlayOnce(String),
    Any(Closure<AnyOrder>),
}

/// A [`Player`] that sets its entity's `Sprite`, and whose events reach observers as
/// [`AnimEvent`].
///
/// With the `ui` feature, an entity that has an `ImageNode` shows the frames there, and has no
/// `Sprite`.
#[derive(Component, Reflect, Clone, Debug)]
#[require(Sprite, Shown)]
#[reflect(Component, Clone)]
#[type_path = "bevy_npc"]
pub struct AnimPlayer {
    sheet: Definition<SheetAsset, Order>,
    skin: Option<Handle<Image>>,
    playback: Playback,
}

#[derive(Reflect, Serialize, Deserialize, Clone, Debug, Default)]
#[reflect(opaque, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Playback {
    /// Without an animator, only its player is used.
    state: AnimatorState,
    /// A copy of the entity's `Shown`, which a scene leaves out.
    written: Written,
    /// Whether the sheet was loaded with `SheetSettings`, which a scene cannot hold.
    had_settings: bool,
}

/// An [`AnimPlayer`] started a clip, entered a frame, met a marker or came to an end.
///
/// While the observers run, the player stands at the instant of the event. A clip that they play
/// gets the rest of the frame's time.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnimEvent {
    /// The entity that has the player.
    pub entity: Entity,
    /// What happened, to which clip.
    pub event: anim::Event,
}

impl AnimPlayer {
    /// A player with no clip yet.
    #[must_use]
    pub fn new(sheet: Handle<SheetAsset>) -> Self {
        Self {
            sheet: Definition::new(sheet),
            skin: None,
            playback: Playback::default(),
        }
    }

    /// A player that plays this clip once its sheet has loaded.
    #[must_use]
    pub fn playing(sheet: Handle<SheetAsset>, key: &str) -> Self {
        let mut player = Self::new(sheet);
        player.sheet.wait(Order::Play(key.into()));
        player
    }

    /// Carries on from a saved player.
    #[must_use]
    pub fn with_player(mut self, player: Player) -> Self {
        *self.playback.state.player_mut() = player;
        self
    }

    /// Carries on from a saved character.
    #[must_use]
    pub fn with_animator_state(mut self, state: AnimatorState) -> Self {
        self.playback.state = state;
        self
    }

    /// Starts with a [skin](Self::set_skin).
    #[must_use]
    pub fn with_skin(mut self, skin: Handle<Image>) -> Self {
        self.skin = Some(skin);
        self
    }

    /// Cuts the frames from another image of the same layout, in place of the sheet's first.
    pub fn set_skin(&mut self, skin: Option<Handle<Image>>) {
        self.skin = skin;
    }

    /// The player and its clips, once those have loaded.
    #[must_use]
    pub fn get(&self) -> Option<(&Player, &Library)> {
        Some((
            self.playback.state.player(),
            self.sheet.running()?.library(),
        ))
    }

    /// The same, to make calls or to lend to a machine.
    pub fn get_mut(&mut self) -> Option<(&mut Player, &Library)> {
        Some((
            self.playback.state.player_mut(),
            self.sheet.running()?.library(),
        ))
    }

    /// The character and its animator, once a sheet that has one has loaded.
    #[must_use]
    pub fn animator(&self) -> Option<(&AnimatorState, &Animator)> {
        Some((&self.playback.state, self.sheet.running()?.animator()?))
    }

    /// The same, to make calls or to lend to a machine.
    pub fn animator_mut(&mut self) -> Option<(&mut AnimatorState, &Animator)> {
        Some((&mut self.playback.state, self.sheet.running()?.animator()?))
    }

    /// Makes any call on the player: `player.order(|player, clips| player.chain(clips, "sit"))`.
    ///
    /// Before the sheet has loaded the call waits and returns `Ok`, and its error is logged.
    ///
    /// # Errors
    ///
    /// The call's own.
    pub fn order(
        &mut self,
        call: impl Fn(&mut Player, &Library) -> Result<(), Error> + Send + Sync + 'static,
    ) -> Result<(), Error> {
        if let Some(sheet) = self.sheet.current() {
            return call(self.playback.state.player_mut(), sheet.library());
        }
        self.sheet.wait(Order::Any(Closure(Arc::new(call))));
        Ok(())
    }

    /// [`Player::play`], as an [`order`](Self::order).
    ///
    /// # Errors
    ///
    /// The sheet has no such clip.
    pub fn play(&mut self, key: &str) -> Result<(), Error> {
        self.play_by(key, Order::Play, |player, library| {
            player.play(library, key)
        })
    }

    /// [`Player::play_unless_current`], as an [`order`](Self::order). This is the call to make on
    /// every frame.
    ///
    /// # Errors
    ///
    /// The sheet has no such clip.
    pub fn play_unless_current(&mut self, key: &str) -> Result<(), Error> {
        self.play_by(key, Order::PlayUnlessCurrent, |player, library| {
            player.play_unless_current(library, key)
        })
    }

    /// [`AnimatorState::set_pose`]. It waits for the sheet as an [`order`](Self::order) does.
    ///
    /// # Errors
    ///
    /// The sheet has no animator, or that has no such pose.
    pub fn set_pose(&mut self, name: &str) -> Result {
        self.pose_by(name, Order::SetPose, AnimatorState::set_pose)
    }

    /// [`AnimatorState::play_once`]. It waits for the sheet as an [`order`](Self::order) does.
    ///
    /// # Errors
    ///
    /// The sheet has no animator, or that has no such pose.
    pub fn play_once(&mut self, name: &str) -> Result {
        self.pose_by(name, Order::PlayOnce, AnimatorState::play_once)
    }

    /// The sheet that it was given.
    #[must_use]
    pub fn handle(&self) -> &Handle<SheetAsset> {
        self.sheet.handle()
    }

    /// Carries on with another sheet, as after a reload, once that has loaded.
    pub fn set_handle(&mut self, sheet: Handle<SheetAsset>) {
        self.sheet.set_handle(sheet);
    }

    pub(super) fn is_mirrored(&self) -> bool {
        self.animator()
            .is_some_and(|(state, _)| state.is_mirrored())
    }

    pub(crate) fn sheet(&self) -> Option<&SheetAsset> {
        self.sheet.running()
    }

    pub(crate) fn skin(&self) -> Option<&Handle<Image>> {
        self.skin.as_ref()
    }

    pub(super) fn written(&mut self) -> &mut Written {
        &mut self.playback.written
    }

    /// Copies the key only if the call has to wait.
    fn play_by(
        &mut self,
        key: &str,
        later: fn(String) -> Order,
        now: impl FnOnce(&mut Player, &Library) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if let Some(sheet) = self.sheet.current() {
            return now(self.playback.state.player_mut(), sheet.library());
        }
        self.sheet.wait(later(key.into()));
        Ok(())
    }

    fn pose_by(
        &mut self,
        name: &str,
        later: fn(String) -> Order,
        now: fn(&mut AnimatorState, &Animator, &str) -> Result<(), Error>,
    ) -> Result {
        let Some(sheet) = self.sheet.current() else {
            self.sheet.wait(later(name.into()));
            return Ok(());
        };
        let no_animator = || {
            format!(
                "{} has no animator: set `SheetSettings::animator`",
                self.sheet
            )
        };
        let animator = sheet.animator().ok_or_else(no_animator)?;
        Ok(now(&mut self.playback.state, animator, name)?)
    }

    fn take_up(&mut self, sheet: &SheetAsset, entity: Entity) {
        let had_settings = std::mem::replace(&mut self.playback.had_settings, sheet.has_settings());
        let is_same_file = self.sheet.is_restored() || self.sheet.current().is_some();
        if is_same_file && had_settings && !sheet.has_settings() {
            error!(
                "{entity}: {} was loaded without its `SheetSettings`: \
                 load it with them before a scene does, and keep the handle",
                self.sheet
            );
        }
        self.sheet.take_up(sheet);
        match sheet.animator() {
            Some(animator) => self.playback.state.refresh(animator),
            None => self.playback.state.player_mut().refresh(sheet.library()),
        }
        for order in self.sheet.take_calls_due() {
            if let Err(error) = self.obey(order) {
                warn!(
                    "{entity}: a call that waited for {} failed: {error}",
                    self.sheet
                );
            }
        }
    }

    fn obey(&mut self, order: Order) -> Result {
        match order {
            Order::Play(key) => self.play(&key)?,
            Order::PlayUnlessCurrent(key) => self.play_unless_current(&key)?,
            Order::SetPose(name) => self.set_pose(&name)?,
            Order::PlayOnce(name) => self.play_once(&name)?,
            Order::Any(Closure(call)) => self.order(move |player, clips| call(player, clips))?,
        }
        Ok(())
    }

    pub(super) fn step(&mut self, dt: &mut Duration) -> Option<anim::Event> {
        let sheet = self.sheet.running()?;
        match sheet.animator() {
            Some(animator) => self.playback.state.step(animator, dt),
            None => self.playback.state.player_mut().step(sheet.library(), dt),
        }
    }

    /// Lets time pass, and drops the events.
    pub(super) fn skip(&mut self, dt: Duration) {
        if let Some((state, animator)) = self.animator_mut() {
            state.update(animator, dt);
        } else if let Some((player, library)) = self.get_mut() {
            player.update(library, dt);
        }
    }
}

impl Defined for AnimPlayer {
    fn definition(&self) -> &Definition<impl Shared, impl Call> {
        &self.sheet
    }

    fn definition_mut(&mut self) -> &mut Definition<impl Shared, impl Call> {
        &mut self.sheet
    }
}

pub(super) fn take_up_sheets(
    mut players: Query<(Entity, &mut AnimPlayer)>,
    sheets: Res<Assets<SheetAsset>>,
) {
    players.par_iter_mut().for_each(|(entity, mut player)| {
        if let Some(sheet) = player.sheet.newer(&sheets) {
            player.take_up(sheet, entity);
        }
    });
}
