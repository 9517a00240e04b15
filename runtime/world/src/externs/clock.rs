//! `DateTime.Now` and `Stopwatch`, which read the world's clock.

use std::cell::Cell;

use udonc_vm::binding::known_type;
use udonc_vm::{DateTime, DateTimeKind, Externs, TimeSpan};

use crate::World;
use crate::frames::TICKS_PER_SECOND;
use crate::native::{Native, Shared};

#[derive(Debug, Default)]
struct Stopwatch {
    /// The ticks counted before it was last started.
    banked: Cell<i64>,
    started: Cell<Option<i64>>,
}

impl Native for Stopwatch {
    const CLASS: &str = "SystemDiagnosticsStopwatch";
}

type Watch = Shared<Stopwatch>;

pub(super) fn add(externs: &mut Externs<World>) {
    let class = &mut externs.class(known_type("SystemDateTime"));
    let now = |world: &mut World| DateTime::new(world.date_ticks(), DateTimeKind::Local);
    class.function("get_Now", now);
    class.function("get_Today", move |world: &mut World| now(world).map(DateTime::midnight));
    let utc_now = |world: &mut World| DateTime::new(world.date_ticks(), DateTimeKind::Utc);
    class.function("get_UtcNow", utc_now);
    externs.class(known_type("VRCSDKBaseNetworking")).function("GetNetworkDateTime", utc_now);

    let class = &mut externs.class(known_type(Stopwatch::CLASS));
    class.constant("Frequency", TICKS_PER_SECOND);
    class.function("GetTimestamp", |world: &mut World| world.ticks());
    class.function("ctor", || Shared::new(Stopwatch::default()));
    class.function("StartNew", |world: &mut World| {
        Shared::new(Stopwatch { banked: 0.into(), started: Some(world.ticks()).into() })
    });
    class.method("Start", |world: &mut World, it: Watch| {
        it.set(it.elapsed(world), Some(world.ticks()))
    });
    class.method("Stop", |world: &mut World, it: Watch| it.set(it.elapsed(world), None));
    class.method("Restart", |world: &mut World, it: Watch| it.set(0, Some(world.ticks())));
    class.method("Reset", |it: Watch| it.set(0, None));
    class.method("get_IsRunning", |it: Watch| it.started.get().is_some());
    class.method("get_Elapsed", |world: &mut World, it: Watch| TimeSpan(it.elapsed(world)));
    class.method("get_ElapsedTicks", |world: &mut World, it: Watch| it.elapsed(world));
    class.method("get_ElapsedMilliseconds", |world: &mut World, it: Watch| {
        it.elapsed(world) / (TICKS_PER_SECOND / 1000)
    });
}

impl Stopwatch {
    fn elapsed(&self, world: &World) -> i64 {
        self.banked.get() + self.started.get().map_or(0, |started| world.ticks() - started)
    }

    fn set(&self, banked: i64, started: Option<i64>) {
        self.banked.set(banked);
        self.started.set(started);
    }
}
