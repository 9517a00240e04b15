//! What a program writes when `udonc run` runs it.

use udonc::{Loaded, Scenario};
use udonc_world::Level;

pub struct Transcript {
    /// What a `.out` file holds.
    pub log: String,
    /// The warnings and errors that it logged.
    pub errors: String,
    /// The report of its halt.
    pub halt: Option<String>,
}

impl Transcript {
    pub fn of(loaded: &Loaded, scenario: &Scenario) -> Result<Transcript, udonc::Error> {
        let (mut log, mut errors) = (String::new(), String::new());
        let outcome = udonc::run(loaded, scenario, |entry| {
            let stream = if entry.level == Level::Info { &mut log } else { &mut errors };
            *stream += &format!("{}\n", entry.text);
        })?;
        Ok(Transcript { log, errors, halt: outcome.halt })
    }
}
