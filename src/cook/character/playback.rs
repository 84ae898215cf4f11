//! Which clip a character plays, and where in it it is.

use crate::def::{CharacterDef, Checked, ClipChoice, Fault, suggest};
use crate::geometry::{Posture, Rig};

#[derive(Debug, Clone, Copy)]
pub struct Playback {
    /// Among the rig's.
    pub clip: Option<usize>,
    /// s.
    pub duration: f64,
    speed: f64,
    start: f64,
    looped: bool,
}

/// Where one copy of a character stands in time.
#[derive(Debug, Clone, Copy, Default)]
pub struct Cue {
    /// The world's time at which it starts to play, s.
    pub at: f64,
    /// Added to its `start`, s.
    pub lead: f64,
}

impl Playback {
    pub fn new(def: &CharacterDef, rig: &Rig) -> Checked<Self> {
        let clip = def.clip.as_ref().map(|choice| find(choice, rig, &def.mesh)).transpose()?;
        let duration = clip.map_or(0.0, |clip| rig.clips[clip].duration());
        Ok(Self { clip, duration, speed: def.speed, start: def.start, looped: def.looped && duration > 0.0 })
    }

    /// At a time of the world: how often it has come round, and the time in the clip. A loop plays while the scene
    /// settles, so that it does not set off with a jerk.
    pub fn moment(&self, cue: Cue, time: f64) -> (f64, f64) {
        let elapsed = if self.looped { time - cue.at } else { (time - cue.at).max(0.0) };
        let played = self.start + cue.lead + self.speed * elapsed;
        if self.looped { (played.div_euclid(self.duration), played.rem_euclid(self.duration)) } else { (0.0, played) }
    }

    /// At a time in the clip.
    pub fn posture(&self, rig: &Rig, time: f64) -> Posture {
        self.clip.map_or_else(|| rig.rest.clone(), |clip| rig.clips[clip].at(&rig.rest, time))
    }
}

fn find(choice: &ClipChoice, rig: &Rig, path: &str) -> Checked<usize> {
    let (count, names) = (rig.clips.len(), || rig.clips.iter().map(|clip| clip.name.as_str()));
    let found = match choice {
        ClipChoice::Name(name) => names().position(|other| other == name),
        ClipChoice::Index(index) => Some(*index as usize).filter(|&index| index < count),
    };
    found.ok_or_else(|| {
        let message = match choice {
            _ if count == 0 => format!("{path} has no clips; export it with its animations, or remove this"),
            ClipChoice::Name(name) if names().all(str::is_empty) => {
                format!("{path} has no clip called {name:?}; none has a name, so give a number from 0 to {}", count - 1)
            }
            ClipChoice::Name(name) => {
                let hint = suggest::hint(name, names().filter(|name| !name.is_empty()));
                format!("{path} has no clip called {name:?}; {hint}")
            }
            ClipChoice::Index(index) => format!("{path} has no clip {index}; give a number from 0 to {}", count - 1),
        };
        Fault::new("clip", message)
    })
}
