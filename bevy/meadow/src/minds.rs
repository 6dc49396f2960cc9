//! Lends each machine its context from a query, and passes events on to it.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy_npc::state_machine::{Drive, Machine};
use bevy_npc::{
    AnimEvent, AnimPlayer, MachinePlugin, NpcSystems, NpcWanderer, StateMachine, WanderEvent,
    WanderMap, wander,
};
use meadow_logic::{
    Actor, GuardMind, GuardMindEvent, HeroMind, HeroMindEvent, VillagerMind, ahead, script,
};

use crate::Controls;

pub(crate) fn plugin(app: &mut App) {
    // These machines look at what their legs have just done, so they are updated after the walk.
    let think = (think::<VillagerMind>, think::<GuardMind>, think::<HeroMind>).chain();
    let think = think.after(NpcSystems::Animate).before(NpcSystems::Show);
    app.add_plugins((
        MachinePlugin::<VillagerMind>::manual(),
        MachinePlugin::<GuardMind>::manual(),
        MachinePlugin::<HeroMind>::manual(),
    ))
    .init_resource::<HeroAt>()
    .add_systems(
        FixedUpdate,
        (steer_hero.in_set(NpcSystems::Machines), think),
    )
    .add_observer(guard_arrives)
    .add_observer(guard_animates)
    .add_observer(hero_animates)
    .add_observer(hero_is_struck);
}

/// Where the hero stood when the tick began.
#[derive(Resource, Default)]
struct HeroAt([f32; 2]);

/// The guard's blade came down on the hero.
#[derive(Event)]
struct Blow;

#[derive(QueryData)]
#[query_data(mutable)]
struct Character<M: Machine + Send + Sync> {
    mind: &'static mut StateMachine<M>,
    wanderer: &'static mut NpcWanderer,
    player: &'static mut AnimPlayer,
}

impl<M: for<'a> Drive<Actor<'a>> + Send + Sync> CharacterItem<'_, '_, M> {
    /// The machine and its context, once the assets have loaded.
    fn lend(&mut self, hero: &HeroAt) -> Option<(&mut StateMachine<M>, Actor<'_>)> {
        let (legs, wander) = self.wanderer.get_mut()?;
        let (look, animator) = self.player.animator_mut()?;
        let actor = Actor::new(legs, look, wander, animator, hero.0);
        Some((&mut self.mind, actor))
    }

    /// Tells whether the machine struck the hero in answer.
    fn send(&mut self, event: M::Event, hero: &HeroAt) -> bool {
        self.lend(hero).is_some_and(|(mind, mut me)| {
            mind.send_with(event, &mut me);
            me.struck_hero
        })
    }
}

fn think<M: for<'a> Drive<Actor<'a>> + Send + Sync>(
    mut characters: Query<Character<M>>,
    hero: Res<HeroAt>,
    time: Res<Time>,
) {
    characters.par_iter_mut().for_each(|mut character| {
        if let Some((mind, mut me)) = character.lend(&hero) {
            mind.update_with(time.delta(), &mut me);
            me.follow_legs();
        }
    });
}

fn steer_hero(
    mut hero: Single<Character<HeroMind>>,
    mut at: ResMut<HeroAt>,
    mut controls: ResMut<Controls>,
    walls: If<Res<WanderMap>>,
) {
    if let Some((legs, _)) = hero.wanderer.get() {
        at.0 = legs.position();
    }
    let input = match controls
        .stick
        .unwrap_or_else(|| script::stick(controls.ticks).into())
    {
        Vec2::ZERO => HeroMindEvent::LetGo,
        way => HeroMindEvent::Steer(ahead(&walls, at.0, way.into())),
    };
    hero.send(input, &at);
    controls.ticks += 1;
}

fn guard_arrives(on: On<WanderEvent>, mut guards: Query<Character<GuardMind>>, hero: Res<HeroAt>) {
    if let wander::Event::Arrived { .. } = on.event
        && let Ok(mut guard) = guards.get_mut(on.entity)
    {
        guard.send(GuardMindEvent::Arrived, &hero);
    }
}

fn guard_animates(
    on: On<AnimEvent>,
    mut guards: Query<Character<GuardMind>>,
    hero: Res<HeroAt>,
    mut commands: Commands,
) {
    if let Ok(mut guard) = guards.get_mut(on.entity)
        && guard.send(GuardMindEvent::Anim(on.event.kind), &hero)
    {
        commands.trigger(Blow);
    }
}

fn hero_animates(on: On<AnimEvent>, mut heroes: Query<Character<HeroMind>>, at: Res<HeroAt>) {
    if let Ok(mut hero) = heroes.get_mut(on.entity) {
        hero.send(HeroMindEvent::Anim(on.event.kind), &at);
    }
}

fn hero_is_struck(
    _: On<Blow>,
    mut hero: Single<Character<HeroMind>>,
    at: Res<HeroAt>,
    time: Res<Time>,
) {
    hero.send(HeroMindEvent::Struck, &at);
    // The hero's player has had its turn, but in `meadow-logic` the new clip gets this tick too.
    if let Some((look, animator)) = hero.player.animator_mut() {
        look.update(animator, time.delta());
    }
}
