//! The members of `DateTime`.

use udonc_program::{Type, Value};

use super::{UNITS, Unit, integers};
use crate::binding::{Class, EnumOf, Input, Output, Typed};
use crate::externs::culture::Provider;
use crate::fault::Result;
use crate::text::formatted;
use crate::time::{DAY, Date, DateTime, DateTimeKind, TimeSpan, checked_days_in, no_such_date};

crate::markers! {
    KindEnum = "SystemDateTimeKind";
    DayOfWeek = "SystemDayOfWeek";
}

type Kind = EnumOf<KindEnum>;

pub(super) fn add(class: &mut Class<'_>) {
    constructors(class);
    parts(class);
    arithmetic(class);
    class.constant("MinValue", DateTime::MIN);
    class.constant("MaxValue", DateTime::MAX);
    class.function("IsLeapYear", |year: i32| Ok(checked_days_in(year.into(), 2)? == 29));
    class.function("DaysInMonth", |year: i32, month: i32| {
        checked_days_in(year.into(), month.into()).map(|days| days as i32)
    });
    class.function("SpecifyKind", |it: DateTime, kind: Kind| with_kind(it.ticks(), kind));
    class.method("ToUniversalTime", |it: DateTime| DateTime::new(it.ticks(), DateTimeKind::Utc));
    class.method("ToLocalTime", |it: DateTime| DateTime::new(it.ticks(), DateTimeKind::Local));
    class.method("IsDaylightSavingTime", |_: DateTime| false);
    class.method("ToBinary", DateTime::to_binary);
    class.function("FromBinary", DateTime::from_binary);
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
    class.function("ctor", |ticks: i64| DateTime::new(ticks, DateTimeKind::Unspecified));
    class.function("ctor", with_kind);
    for (count, kind) in
        [(3, None), (6, None), (6, Some(Kind::ty())), (7, None), (7, Some(Kind::ty()))]
    {
        let mut parameters = vec![Type::Int32; count];
        parameters.extend(kind);
        class.untyped_function("ctor", &parameters, Some(DateTime::ty()), |_, inputs| {
            from_parts(inputs)
        });
    }
}

fn with_kind(ticks: i64, kind: Kind) -> Result<DateTime> {
    let kinds = [DateTimeKind::Unspecified, DateTimeKind::Utc, DateTimeKind::Local];
    let kind = kinds.into_iter().find(|&it| it as i32 == kind.0).ok_or_else(no_such_date)?;
    DateTime::new(ticks, kind)
}

/// From a year, a month and a day, perhaps a time of day, and perhaps a kind.
fn from_parts(inputs: &[Value]) -> Result<Value> {
    let numbers = integers(inputs);
    let mut ticks = Date { year: numbers[0], month: numbers[1], day: numbers[2] }.ticks()?;
    for (number, unit) in numbers[3..].iter().zip(&UNITS[1..]) {
        if !(0..unit.limit).contains(number) {
            return Err(no_such_date());
        }
        ticks += number * unit.ticks;
    }
    let kind = inputs.last().and_then(|last| Kind::from_value(last, &Kind::ty()));
    with_kind(ticks, kind.unwrap_or(Kind::new(DateTimeKind::Unspecified as i32)))
        .map(DateTime::into_value)
}

fn parts(class: &mut Class<'_>) {
    class.method("get_Year", |it: DateTime| it.date().year as i32);
    class.method("get_Month", |it: DateTime| it.date().month as i32);
    class.method("get_Day", |it: DateTime| it.date().day as i32);
    for unit in &UNITS[1..] {
        class.method(&format!("get_{}", unit.name), |it: DateTime| unit.part_of(it.ticks()));
    }
    class.method("get_Ticks", DateTime::ticks);
    class.method("get_Kind", |it: DateTime| Kind::new(it.kind() as i32));
    class.method("get_Date", DateTime::midnight);
    class.method("get_TimeOfDay", |it: DateTime| TimeSpan(it.ticks() % DAY));
    class.method("get_DayOfWeek", |it: DateTime| EnumOf::<DayOfWeek>::new(it.weekday() as i32));
    class.method("get_DayOfYear", |it: DateTime| it.day_of_year() as i32);
}

fn arithmetic(class: &mut Class<'_>) {
    for Unit { name, ticks, .. } in UNITS {
        class.method(&format!("Add{name}s"), move |it: DateTime, count: f64| {
            it.plus(TimeSpan::of(count, ticks)?.0)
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
