//! Follows a run, and charges each step to a site.
//!
//! Only externs and calls have a place in the source. Any other step is charged to the latest
//! extern of the same call, or else to the call. A step takes the same time at any depth.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use udonc_codegen::{DebugInfo, SourceFrame};
use udonc_syntax::{SmolStr, SourceMap};
use udonc_vm::{Stats, Vm};
use udonc_world::{BehaviourId, Moment, Observer};

use super::{Function, Line, Profile, Site};
use crate::load::Loaded;
use crate::spelling::event_name;

/// No extern is at this address.
const NOWHERE: u32 = u32::MAX;

/// Every behaviour must run the one program, as the copies that it instantiates do.
pub(super) struct Recorder {
    /// By address.
    events: FxHashMap<u32, SmolStr>,
    runs: BTreeMap<SmolStr, u64>,
    sites: Sites,
    behaviours: FxHashMap<BehaviourId, Progress>,
}

struct Sites {
    debug: Option<(DebugInfo, SourceMap)>,
    spent: IndexMap<Site, Stats>,
    inner: FxHashMap<(SiteId, Place), Option<SiteId>>,
}

/// An index into [`Sites::spent`].
type SiteId = usize;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    /// By its address in the code.
    Instruction(u32),
    /// By the address in the heap that is on the stack.
    StackEntry(u32),
}

#[derive(Default)]
struct Progress {
    /// What the VM has executed and a site has been charged for.
    charged: Stats,
    /// The events under way, each with its calls.
    events: Vec<Vec<Call>>,
    /// How much of the stack has been looked at.
    depth: usize,
}

#[derive(Clone, Copy)]
struct Call {
    /// It has returned once the stack is shorter than this.
    depth: usize,
    made_at: SiteId,
    running_at: SiteId,
}

impl Recorder {
    pub(super) fn new(loaded: &Loaded) -> Recorder {
        let entries = &loaded.program.entry_points;
        let exported = entries.symbols.iter().filter(|it| entries.is_exported(&it.name));
        let debug = loaded.debug.clone();
        Recorder {
            events: exported.map(|it| (it.address, event_name(&it.name).into())).collect(),
            runs: BTreeMap::new(),
            sites: Sites { debug, spent: IndexMap::new(), inner: FxHashMap::default() },
            behaviours: FxHashMap::default(),
        }
    }

    pub(super) fn profile(&self) -> Profile {
        let sites = self.sites.spent.iter().filter(|(_, stats)| stats.instructions > 0);
        let sites = sites.map(|(site, &stats)| (site.clone(), stats)).collect();
        Profile { sites, runs: self.runs.clone() }
    }
}

impl Observer for Recorder {
    fn observe(&mut self, behaviour: BehaviourId, moment: Moment, vm: &Vm) {
        let progress = self.behaviours.entry(behaviour).or_default();
        if let Some(call) = progress.events.last().and_then(|calls| calls.last()) {
            let spent = &mut self.sites.spent[call.running_at];
            *spent = *spent + (vm.stats() - progress.charged);
        }
        progress.charged = vm.stats();
        match moment {
            Moment::Begin(address) => {
                let event = self.events[&address].clone();
                *self.runs.entry(event.clone()).or_default() += 1;
                let site = Site { event, callers: Vec::new(), function: None, line: None };
                progress.events.push(vec![Call::new(0, self.sites.intern(site))]);
            }
            Moment::Step(pc) => progress.step(pc, vm.stack(), &mut self.sites),
            Moment::End => drop(progress.events.pop()),
        }
        progress.depth = vm.stack().len();
    }
}

impl Progress {
    /// A step leaves the stack either shorter or longer, and otherwise as it was.
    fn step(&mut self, pc: u32, stack: &[u32], sites: &mut Sites) {
        let calls = self.events.last_mut().expect("a step is within an event");
        while calls.pop_if(|call| call.depth > stack.len()).is_some() {}
        for (index, &slot) in stack.iter().enumerate().skip(self.depth) {
            let caller = calls[calls.len() - 1].made_at;
            let site = sites.within(caller, Place::StackEntry(slot));
            calls.extend(site.map(|site| Call::new(index + 1, site)));
        }
        let call = calls.last_mut().expect("the event itself never returns");
        if let Some(site) = sites.within(call.made_at, Place::Instruction(pc)) {
            call.running_at = site;
        }
    }
}

impl Call {
    fn new(depth: usize, site: SiteId) -> Call {
        Call { depth, made_at: site, running_at: site }
    }
}

impl Sites {
    fn intern(&mut self, site: Site) -> SiteId {
        let entry = self.spent.entry(site);
        let id = entry.index();
        entry.or_default();
        id
    }

    /// The site of a place in the code that `outer` called, if that place is in the source.
    fn within(&mut self, outer: SiteId, place: Place) -> Option<SiteId> {
        if let Some(&known) = self.inner.get(&(outer, place)) {
            return known;
        }
        let inner = self.locate(outer, place).map(|site| self.intern(site));
        self.inner.insert((outer, place), inner);
        inner
    }

    fn locate(&self, outer: SiteId, place: Place) -> Option<Site> {
        let (debug, sources) = self.debug.as_ref()?;
        let mut frames = match place {
            Place::Instruction(pc) => debug.frames(pc, &[]).collect::<Vec<_>>(),
            Place::StackEntry(slot) => debug.frames(NOWHERE, &[slot]).collect(),
        };
        frames.retain(|frame| !frame.function.is_empty());
        let (outer, _) = self.spent.get_index(outer).filter(|_| !frames.is_empty())?;
        Some(frames.into_iter().rfold(outer.clone(), |site, frame| site.enter(frame, sources)))
    }
}

impl Site {
    fn enter(mut self, frame: SourceFrame, sources: &SourceMap) -> Site {
        let (file, source) = (frame.span.file, &sources[frame.span.file]);
        let function = Function { name: frame.function, file, is_library: source.is_library };
        if !self.callers.contains(&function) {
            self.callers.push(function.clone());
        }
        if !source.is_library {
            self.line = Some(Line { file, number: source.line(frame.span.start) });
        }
        Site { function: Some(function), ..self }
    }
}
