//! Frames, the clock and delayed events.
//!
//! Each phase keeps a list of the behaviours that take part in it, so a frame costs nothing for
//! the others. Time moves only from frame to frame.

use std::collections::BTreeMap;
use std::rc::Rc;

use udonc_program::{Charge, Str};

use crate::behaviour::Behaviour;
use crate::{BehaviourId, World};

/// The simulator's frame rate, which is also that of its fixed steps.
pub const FRAMES_PER_SECOND: f64 = 60.0;

pub(crate) const TICKS_PER_SECOND: i64 = 10_000_000;
/// Noon on 1 January 2025, in ticks.
const FIRST_DATE: i64 = 638_713_296_000_000_000;

/// Keeps the rounding of an `f32` such as 0.1 from costing a whole frame.
const FRAME_TOLERANCE: f64 = 1e-3;

/// The parts of a frame, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    FixedUpdate,
    Update,
    LateUpdate,
    PostLateUpdate,
}

const PHASES: [(Phase, &str); 4] = [
    (Phase::FixedUpdate, "_fixedUpdate"),
    (Phase::Update, "_update"),
    (Phase::LateUpdate, "_lateUpdate"),
    (Phase::PostLateUpdate, "_postLateUpdate"),
];

#[derive(Clone, Copy, Debug)]
pub(crate) enum Delay {
    /// Anything less than one counts as one.
    Frames(i32),
    Seconds(f32),
}

#[derive(Default)]
pub(crate) struct Schedule {
    frame: u64,
    /// How far the date has been set forward, in ticks.
    date_shift: i64,
    /// `None` between frames.
    pub phase: Option<Phase>,
    /// When the frame has had its budget, by [`udonc_vm::spent`].
    deadline: u64,
    /// For each phase, or `None` when that has to be worked out again.
    members: [Option<Rc<[Member]>>; 4],
    /// For each phase, by the frame in which they are due and then the order of asking.
    delayed: [BTreeMap<(u64, u64), Delayed>; 4],
    requests: u64,
}

/// A behaviour that takes part in a phase.
struct Member {
    id: BehaviourId,
    /// Its entry point for the phase; `None` if it is there only to start.
    address: Option<u32>,
}

struct Delayed {
    to: BehaviourId,
    event: Str,
    _charge: Charge,
}

impl Schedule {
    /// Without this, delayed events that multiply would never end, though each of them is short.
    pub(crate) fn is_frame_overdue(&self) -> bool {
        self.phase.is_some() && udonc_vm::spent() > self.deadline
    }

    pub(crate) fn invalidate(&mut self) {
        self.members = Default::default();
    }

    /// The first frame that is at least so many seconds from now.
    pub(crate) fn frame_after(&self, seconds: f32) -> u64 {
        self.frame.saturating_add(frames_in(seconds))
    }
}

/// The fewest frames that last so many seconds.
pub fn frames_in(seconds: f32) -> u64 {
    (f64::from(seconds) * FRAMES_PER_SECOND - FRAME_TOLERANCE).ceil() as u64
}

impl World {
    /// How many frames have begun.
    pub fn frame(&self) -> u64 {
        self.schedule.frame
    }

    /// `Time.time`, in seconds.
    pub fn time(&self) -> f64 {
        self.frame() as f64 / FRAMES_PER_SECOND
    }

    /// `DateTime.UtcNow`, in ticks.
    pub(crate) fn date_ticks(&self) -> i64 {
        FIRST_DATE.saturating_add(self.schedule.date_shift).saturating_add(self.ticks())
    }

    /// Sets the date, which goes on from there.
    pub(crate) fn set_date_ticks(&mut self, ticks: i64) {
        self.schedule.date_shift = ticks.saturating_sub(FIRST_DATE + self.ticks());
    }

    /// The time in .NET's ticks of 100 ns.
    pub(crate) fn ticks(&self) -> i64 {
        (self.time() * TICKS_PER_SECOND as f64).round() as i64
    }

    /// Runs one frame.
    pub fn step(&mut self) {
        self.schedule.frame += 1;
        self.schedule.deadline = udonc_vm::spent().saturating_add(self.budget);
        self.receive_from_network();
        for (phase, event) in PHASES {
            self.schedule.phase = Some(phase);
            self.run_phase(phase, event);
            self.run_delayed(phase);
        }
        self.schedule.phase = None;
        self.send_to_network();
        self.destroy_due();
    }

    /// `SendCustomEventDelayedFrames` and `SendCustomEventDelayedSeconds`.
    pub(crate) fn send_delayed(&mut self, to: BehaviourId, event: Str, delay: Delay, phase: Phase) {
        let schedule = &mut self.schedule;
        let due = match delay {
            Delay::Seconds(seconds) => schedule.frame_after(seconds),
            // VRChat counts frames in Update, so before then the present one is still to come.
            Delay::Frames(frames) => {
                let is_early = schedule.phase == Some(Phase::FixedUpdate);
                schedule.frame + u64::from(frames.max(1).cast_unsigned()) - u64::from(is_early)
            }
        };
        schedule.requests += 1;
        let delayed = Delayed { to, event, _charge: Charge::new(size_of::<Delayed>()) };
        schedule.delayed[phase as usize].insert((due, schedule.requests), delayed);
    }

    /// The active behaviours that pass a test, by update order and then by rank.
    pub(crate) fn in_update_order(&self, test: impl Fn(&Behaviour) -> bool) -> Vec<BehaviourId> {
        let passes = |behaviour: &Behaviour| behaviour.is_active && test(behaviour);
        let mut ids: Vec<_> =
            self.behaviours().filter(|id| passes(&self.behaviours[id.0])).collect();
        ids.sort_by_key(|&id| (self.behaviours[id.0].program.update_order, self.link.rank(id)));
        ids
    }

    /// Who takes part is settled before the loop, so joining or leaving counts only after it.
    fn run_phase(&mut self, phase: Phase, event: &str) {
        let known = self.schedule.members[phase as usize].take();
        let members = known.unwrap_or_else(|| self.members_of(phase, event));
        self.schedule.members[phase as usize] = Some(members.clone());
        for &Member { id, address } in &*members {
            self.start_behaviour(id);
            if let Some(address) = address.filter(|_| self.behaviours[id.0].has_started) {
                self.run(id, address);
            }
        }
    }

    fn members_of(&self, phase: Phase, event: &str) -> Rc<[Member]> {
        let ids = self.in_update_order(|behaviour| {
            if behaviour.has_started {
                behaviour.event(event).is_some()
            } else {
                phase == Phase::Update
            }
        });
        ids.into_iter()
            .map(|id| Member { id, address: self.behaviours[id.0].event(event) })
            .collect()
    }

    /// What these events ask for in turn waits for the next frame, even with no delay.
    fn run_delayed(&mut self, phase: Phase) {
        let Schedule { frame, delayed, .. } = &mut self.schedule;
        let (queue, mut due) = (&mut delayed[phase as usize], Vec::new());
        while let Some(first) = queue.first_entry().filter(|first| first.key().0 <= *frame) {
            due.push(first.remove());
        }
        for Delayed { to, event, .. } in self.link.in_unspecified_order(due) {
            self.send(to, &event.to_string());
        }
    }
}
