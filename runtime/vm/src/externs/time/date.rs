//! `DateTime`, in the Gregorian calendar.

use udonc_program::{Type, Value};

use super::{DAY, TimeSpan, UNITS, integers};
use crate::binding::{Class, EnumOf, Input, Output, Role, Typed};
use crate::externs::culture::Provider;
use crate::externs::record::record;
use crate::fault::{Fault, FaultKind, Result};
use crate::text::formatted;

crate::markers! {
    DateTimeKind = "SystemDateTimeKind";
    DayOfWeek = "SystemDayOfWeek";
}

type Kind = EnumOf<DateTimeKind>;

/// Ticks since the year 1 began, with the `DateTimeKind` in the top two bits.
#[derive(Clone, Copy)]
pub struct DateTime(i64);

record!(DateTime = "SystemDateTime", [i64; 1], [bits] => DateTime(bits), it => [it.0]);

const KIND_SHIFT: u32 = 62;
const MAX_TICKS: i64 = days_before(10_000) * DAY - 1;

pub(super) fn add(class: &mut Class<'_>) {
    constructors(class);
    parts(class);
    arithmetic(class);
    class.constant("MinValue", DateTime(0));
    class.constant("MaxValue", DateTime(MAX_TICKS));
    class
        .function("IsLeapYear", |year: i32| checked_days_in(year.into(), 2).map(|days| days == 29));
    class.function("DaysInMonth", |year: i32, month: i32| {
        checked_days_in(year.into(), month.into()).map(|days| days as i32)
    });
    class.function("SpecifyKind", |it: DateTime, kind: Kind| DateTime::new(it.ticks(), kind.0));
    class.method("ToUniversalTime", |it: DateTime| DateTime::new(it.ticks(), DateTime::UTC));
    class.method("ToLocalTime", |it: DateTime| DateTime::new(it.ticks(), DateTime::LOCAL));
    class.method("IsDaylightSavingTime", |_: DateTime| false);
    class.method("ToBinary", |it: DateTime| it.0);
    class.function("FromBinary", |bits: i64| DateTime(bits).plus(0));
    class.method("ToString", |it: DateTime, _: Provider| formatted(&it.into_value(), &[]));
    for (name, format) in
        [("ShortDate", b'd'), ("LongDate", b'D'), ("ShortTime", b't'), ("LongTime", b'T')]
    {
        class.method(&format!("To{name}String"), move |it: DateTime| {
            formatted(&it.into_value(), &[format.into()])
        });
    }
}

fn constructors(class: &mut Class<'_>) {
    class.function("ctor", |ticks: i64| DateTime::new(ticks, 0));
    class.function("ctor", |ticks: i64, kind: Kind| DateTime::new(ticks, kind.0));
    for (count, has_kind) in [(3, false), (6, false), (6, true), (7, false), (7, true)] {
        let inputs =
            Vec::from_iter(vec![Type::Int32; count].into_iter().chain(has_kind.then(Kind::ty)));
        class.dynamic("ctor", Role::Static, &inputs, DateTime::ty(), from_parts);
    }
}

/// From a year, a month and a day, perhaps a time of day, and perhaps a kind.
fn from_parts(inputs: &[Value]) -> Result<Value> {
    let numbers = integers(inputs);
    let mut ticks = day_number(numbers[0], numbers[1], numbers[2])? * DAY;
    for (&number, (_, unit, count)) in numbers[3..].iter().zip(&UNITS[1..]) {
        ticks +=
            unit * Some(number).filter(|it| (0..*count).contains(it)).ok_or_else(no_such_date)?;
    }
    let kind = inputs.last().and_then(|last| Kind::from_value(last, &Kind::ty()));
    Ok(DateTime::new(ticks, kind.map_or(0, |kind| kind.0))?.into_value())
}

fn parts(class: &mut Class<'_>) {
    for (index, name) in ["get_Year", "get_Month", "get_Day"].into_iter().enumerate() {
        class.method(name, move |it: DateTime| it.date()[index] as i32);
    }
    for &(name, unit, count) in &UNITS[1..] {
        class
            .method(&format!("get_{name}"), move |it: DateTime| (it.ticks() / unit % count) as i32);
    }
    class.method("get_Ticks", DateTime::ticks);
    class.method("get_Kind", |it: DateTime| Kind::new(it.kind()));
    class.method("get_Date", DateTime::midnight);
    class.method("get_TimeOfDay", |it: DateTime| TimeSpan(it.ticks() % DAY));
    class.method("get_DayOfWeek", |it: DateTime| EnumOf::<DayOfWeek>::new(it.weekday() as i32));
    class.method("get_DayOfYear", |it: DateTime| {
        (it.ticks() / DAY - days_before(it.date()[0]) + 1) as i32
    });
}

fn arithmetic(class: &mut Class<'_>) {
    for (name, unit, _) in UNITS {
        class.method(&format!("Add{name}s"), move |it: DateTime, count: f64| {
            it.plus(TimeSpan::of(count, unit)?.0)
        });
    }
    class.method("AddTicks", DateTime::plus);
    class.method("AddMonths", |it: DateTime, months: i32| it.plus_months(months.into()));
    class.method("AddYears", |it: DateTime, years: i32| it.plus_months(i64::from(years) * 12));
    let add = |it: DateTime, span: TimeSpan| it.plus(span.0);
    let subtract = |it: DateTime, span: TimeSpan| it.plus(span.0.saturating_neg());
    let between = |a: DateTime, b: DateTime| TimeSpan(a.ticks() - b.ticks());
    class.method("Add", add);
    class.method("Subtract", subtract);
    class.method("Subtract", between);
    class.function("op_Addition", add);
    class.function("op_Subtraction", subtract);
    class.function("op_Subtraction", between);
}

impl DateTime {
    /// Members of `DateTimeKind`.
    pub const UTC: i32 = 1;
    pub const LOCAL: i32 = 2;

    pub fn new(ticks: i64, kind: i32) -> Result<DateTime> {
        let is_valid = (0..=MAX_TICKS).contains(&ticks) && (0..=DateTime::LOCAL).contains(&kind);
        is_valid.then(|| DateTime(ticks | i64::from(kind) << KIND_SHIFT)).ok_or_else(no_such_date)
    }

    pub fn ticks(self) -> i64 {
        self.0 & ((1 << KIND_SHIFT) - 1)
    }

    pub fn midnight(self) -> DateTime {
        DateTime(self.0 - self.ticks() % DAY)
    }

    pub(crate) fn kind(self) -> i32 {
        ((self.0.cast_unsigned() >> KIND_SHIFT) as i32).min(DateTime::LOCAL)
    }

    /// The year, the month and the day.
    pub(crate) fn date(self) -> [i64; 3] {
        let days = self.ticks() / DAY;
        let mut year = days / 365 + 1;
        while days_before(year) > days {
            year -= 1;
        }
        let (mut month, mut day) = (1, days - days_before(year));
        while day >= days_in(year, month) {
            day -= days_in(year, month);
            month += 1;
        }
        [year, month, day + 1]
    }

    /// Sunday is zero.
    pub(crate) fn weekday(self) -> usize {
        ((self.ticks() / DAY + 1) % 7) as usize
    }

    fn plus(self, ticks: i64) -> Result<DateTime> {
        DateTime::new(self.ticks().saturating_add(ticks), self.kind())
    }

    fn plus_months(self, months: i64) -> Result<DateTime> {
        let [year, month, day] = self.date();
        let months = year * 12 + month - 1 + months;
        let (year, month) = (months.div_euclid(12), months.rem_euclid(12) + 1);
        let days = day_number(year, month, day.min(days_in(year, month)))?;
        DateTime::new(days * DAY + self.ticks() % DAY, self.kind())
    }
}

const fn days_before(year: i64) -> i64 {
    let years = year - 1;
    years * 365 + years / 4 - years / 100 + years / 400
}

fn days_in(year: i64, month: i64) -> i64 {
    match month {
        2 => days_before(year + 1) - days_before(year) - 365 + 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

fn checked_days_in(year: i64, month: i64) -> Result<i64> {
    let is_valid = (1..=9999).contains(&year) && (1..=12).contains(&month);
    is_valid.then(|| days_in(year, month)).ok_or_else(no_such_date)
}

fn day_number(year: i64, month: i64, day: i64) -> Result<i64> {
    if !(1..=checked_days_in(year, month)?).contains(&day) {
        return Err(no_such_date());
    }
    Ok(days_before(year) + (1..month).map(|month| days_in(year, month)).sum::<i64>() + day - 1)
}

fn no_such_date() -> Fault {
    FaultKind::ArgumentOutOfRange.because("there is no such date and time")
}
