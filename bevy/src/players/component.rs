//! An animation player as a component.

use std::sync::Arc;
use std::time::Duration;

use anim::{Animator, AnimatorState, Error, Library, Player};
use bevy::prelude::*;
use bevy::utils::Parallel;

use super::SheetAsset;
use super::showing::Shown;
use crate::definition::Definition;
use crate::report::{by_entity, trigger};

/// Of one player in one run. It also ends the loop of an observer that answers `Start` by
/// starting a clip.
const MOST_EVENTS: usize = 16_384;

type Order = Arc<dyn Fn(&mut Player, &Library) -> Result<(), Error> + Send + Sync>;

/// A [`Player`] that sets its entity's `Sprite`, and whose events reach observers as
/// [`AnimEvent`].
#[derive(Component, Clone, Debug)]
#[require(Sprite, Shown)]
pub struct AnimPlayer {
    sheet: Definition<SheetAsset, Order>,
    /// Without an animator, only its player is used.
    state: AnimatorState,
    skin: Option<Handle<Image>>,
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
            state: AnimatorState::new(),
            skin: None,
        }
    }

    /// A player that plays this clip once its sheet has loaded.
    #[must_use]
    pub fn playing(sheet: Handle<SheetAsset>, key: &str) -> Self {
        let mut player = Self::new(sheet);
        player.play_later(key, |player, library, key| player.play(library, key));
        player
    }

    /// Carries on from a saved player.
    #[must_use]
    pub fn with_player(mut self, player: Player) -> Self {
        *self.state.player_mut() = player;
        self
    }

    /// Carries on from a saved character.
    #[must_use]
    pub fn with_animator_state(mut self, state: AnimatorState) -> Self {
        self.state = state;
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
        Some((self.state.player(), self.sheet.running()?.library()))
    }

    /// The same, to make calls or to lend to a machine.
    pub fn get_mut(&mut self) -> Option<(&mut Player, &Library)> {
        Some((self.state.player_mut(), self.sheet.running()?.library()))
    }

    /// The character and its animator, once a sheet that has one has loaded.
    #[must_use]
    pub fn animator(&self) -> Option<(&AnimatorState, &Animator)> {
        Some((&self.state, self.sheet.running()?.animator()?))
    }

    /// The same, to make calls or to lend to a machine.
    pub fn animator_mut(&mut self) -> Option<(&mut AnimatorState, &Animator)> {
        Some((&mut self.state, self.sheet.running()?.animator()?))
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
            return call(self.state.player_mut(), sheet.library());
        }
        self.sheet.wait(Arc::new(call));
        Ok(())
    }

    /// [`Player::play`], as an [`order`](Self::order).
    ///
    /// # Errors
    ///
    /// The sheet has no such clip.
    pub fn play(&mut self, key: &str) -> Result<(), Error> {
        self.play_by(key, |player, library, key| player.play(library, key))
    }

    /// [`Player::play_unless_current`], as an [`order`](Self::order). This is the call to make on
    /// every frame.
    ///
    /// # Errors
    ///
    /// The sheet has no such clip.
    pub fn play_unless_current(&mut self, key: &str) -> Result<(), Error> {
        self.play_by(key, |player, library, key| {
            player.play_unless_current(library, key)
        })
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

    pub(super) fn sheet(&self) -> Option<&SheetAsset> {
        self.sheet.running()
    }

    pub(super) fn skin(&self) -> Option<&Handle<Image>> {
        self.skin.as_ref()
    }

    /// Copies the key only if the call has to wait.
    fn play_by(&mut self, key: &str, play: PlayKey) -> Result<(), Error> {
        if let Some(sheet) = self.sheet.current() {
            return play(self.state.player_mut(), sheet.library(), key);
        }
        self.play_later(key, play);
        Ok(())
    }

    fn play_later(&mut self, key: &str, play: PlayKey) {
        let key = key.to_owned();
        let order: Order = Arc::new(move |player, library| play(player, library, &key));
        self.sheet.wait(order);
    }

    fn step(&mut self, dt: &mut Duration) -> Option<anim::Event> {
        let sheet = self.sheet.running()?;
        match sheet.animator() {
            Some(animator) => self.state.step(animator, dt),
            None => self.state.player_mut().step(sheet.library(), dt),
        }
    }

    /// Lets time pass, and drops the events.
    fn skip(&mut self, dt: Duration) {
        if let Some((state, animator)) = self.animator_mut() {
            state.update(animator, dt);
        } else if let Some((player, library)) = self.get_mut() {
            player.update(library, dt);
        }
    }
}

type PlayKey = fn(&mut Player, &Library, &str) -> Result<(), Error>;

pub(super) fn take_up_sheets(
    mut players: Query<(Entity, &mut AnimPlayer)>,
    sheets: Res<Assets<SheetAsset>>,
) {
    players.par_iter_mut().for_each(|(entity, mut player)| {
        let Some(newer) = player.sheet.newer(&sheets) else {
            return;
        };
        let AnimPlayer { sheet, state, .. } = &mut *player;
        sheet.take_up(newer);
        match newer.animator() {
            Some(animator) => state.refresh(animator),
            None => state.player_mut().refresh(newer.library()),
        }
        for order in sheet.take_calls_due() {
            if let Err(error) = order(state.player_mut(), newer.library()) {
                warn!("{entity}: a call that waited for {sheet} failed: {error}");
            }
        }
    });
}

/// Takes every player to its first event in parallel. Those that met one go on in turn, since
/// their observers may change what comes next.
pub(super) fn advance(
    mut players: Query<(Entity, &mut AnimPlayer)>,
    time: Res<Time>,
    mut stopped: Local<Parallel<Vec<(AnimEvent, Duration)>>>,
    mut commands: Commands,
) {
    players.par_iter_mut().for_each(|(entity, mut player)| {
        let mut dt = time.delta();
        if let Some(event) = player.step(&mut dt) {
            let first = AnimEvent { entity, event };
            stopped.borrow_local_mut().push((first, dt));
        }
    });
    let stopped = by_entity(&mut stopped, |(first, _)| first.entity);
    if !stopped.is_empty() {
        commands.queue(|world: &mut World| {
            for (first, dt) in stopped {
                go_on(world, first, dt);
            }
        });
    }
}

fn go_on(world: &mut World, first: AnimEvent, mut dt: Duration) {
    let entity = first.entity;
    let mut event = first.event;
    for _ in 0..MOST_EVENTS {
        trigger(world, AnimEvent { entity, event });
        let player = world.get_mut::<AnimPlayer>(entity);
        match player.and_then(|mut player| player.step(&mut dt)) {
            Some(next) => event = next,
            None => return,
        }
    }
    warn!("{entity}: over {MOST_EVENTS} animation events in one run: the rest are not reported");
    if let Some(mut player) = world.get_mut::<AnimPlayer>(entity) {
        player.skip(dt);
    }
}
