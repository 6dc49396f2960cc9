//! The context of these machines: it makes the game's choices from a script, and logs what runs.

use std::cell::RefCell;
use std::time::Duration;

use reference::chart::{ENTERED, EXITED, FIELD_VALUES, FIRED};

/// Past this many choices in one call the answer is always the first, which ends every guarded loop.
const FREE_CHOICES: usize = 7;

#[derive(Default)]
pub struct Rig {
    script: Vec<u32>,
    /// How many answers each choice so far could have had.
    options: RefCell<Vec<u32>>,
    pub rounds: Vec<Round>,
    pub fired: Vec<usize>,
}

/// The states that one round exited and entered.
#[derive(Default)]
pub struct Round {
    pub exited: Vec<usize>,
    pub entered: Vec<usize>,
}

/// Plays once for each way in which the choices can fall. Returns whether that was all of them.
pub fn for_each_script(mut play: impl FnMut(&mut Rig)) -> bool {
    let mut is_whole = true;
    let mut script = Vec::new();
    loop {
        let mut rig = Rig {
            script,
            ..Rig::default()
        };
        play(&mut rig);
        let options = rig.options.take();
        is_whole &= options.len() <= FREE_CHOICES;
        script = rig.script;
        script.resize(options.len().min(FREE_CHOICES), 0);
        while script
            .last()
            .is_some_and(|answer| answer + 1 == options[script.len() - 1])
        {
            script.pop();
        }
        match script.last_mut() {
            Some(answer) => *answer += 1,
            None => return is_whole,
        }
    }
}

impl Rig {
    fn choose(&self, options: u32) -> u32 {
        let mut asked = self.options.borrow_mut();
        asked.push(options);
        self.script.get(asked.len() - 1).copied().unwrap_or(0)
    }

    pub fn ask(&self, _id: u32, _reads: &[u32]) -> bool {
        self.choose(2) == 1
    }

    pub fn value(&self, _id: u32, _reads: &[u32]) -> u32 {
        FIELD_VALUES[self.choose(2) as usize]
    }

    pub fn number(&self, max: u32) -> u32 {
        self.choose(max + 1)
    }

    #[allow(clippy::unused_self, reason = "the tables call it on the rig")]
    pub fn delay(&self, id: u32) -> Duration {
        Duration::from_millis(u64::from(id % 4 + 1) * 10)
    }

    #[allow(clippy::unused_self, reason = "the tables call it on the rig")]
    pub fn watch(&self, _id: u32, _reads: &[u32]) {}

    pub fn run(&mut self, id: u32, _reads: &[u32]) {
        // Every round that enters a state has exited one first, but for the start.
        let is_exit = (EXITED..FIRED).contains(&id);
        if (ENTERED..FIRED).contains(&id)
            && self
                .rounds
                .last()
                .is_none_or(|round| is_exit && !round.entered.is_empty())
        {
            self.rounds.push(Round::default());
        }
        match (id, self.rounds.last_mut()) {
            (FIRED.., _) => self.fired.push((id - FIRED) as usize),
            (EXITED.., Some(round)) => round.exited.push((id - EXITED) as usize),
            (ENTERED.., Some(round)) => round.entered.push((id - ENTERED) as usize),
            _ => {}
        }
    }
}
