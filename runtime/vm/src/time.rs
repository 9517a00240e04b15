//! `DateTime` and `TimeSpan`, in the Gregorian calendar and in ticks of 100 ns.

use crate::binding::record::record;
use crate::fault::{Fault, FaultKind, Result};

pub(crate) const MILLISECOND: i64 = 10_000;
pub(crate) const SECOND: i64 = 1000 * MILLISECOND;
pub(crate) const MINUTE: i64 = 60 * SECOND;
pub(crate) const HOUR: i64 = 60 * MINUTE;
pub(crate) const DAY: i64 = 24 * HOUR;

const MAX_YEAR: i64 = 9999;
const MAX_TICKS: i64 = days_before(MAX_YEAR + 1) * DAY - 1;
const KIND_SHIFT: u32 = 62;

/// A length of time, in ticks.
#[derive(Clone, Copy, Debug)]
pub struct TimeSpan(pub i64);

record! {
    TimeSpan = "SystemTimeSpan" as [i64; 1];
    read: [ticks] => TimeSpan(ticks);
    write: TimeSpan(ticks) => [ticks];
}

impl TimeSpan {
    /// So many units, rounded to whole milliseconds as Mono does.
    pub(crate) fn of(count: f64, ticks_per_unit: i64) -> Result<TimeSpan> {
        if count.is_nan() {
            return Err(FaultKind::Argument.because("a length of time is NaN"));
        }
        let milliseconds = count * (ticks_per_unit / MILLISECOND) as f64 + 0.5_f64.copysign(count);
        TimeSpan::checked((milliseconds as i64).checked_mul(MILLISECOND))
    }

    /// `None` stands for an overflow.
    pub(crate) fn checked(ticks: Option<i64>) -> Result<TimeSpan> {
        let overflow = || FaultKind::Overflow.because("the length of time is too great");
        ticks.map(TimeSpan).ok_or_else(overflow)
    }
}

/// Ticks since the year 1 began, with the [`DateTimeKind`] in the top two bits.
#[derive(Clone, Copy, Debug)]
pub struct DateTime(i64);

record! {
    DateTime = "SystemDateTime" as [i64; 1];
    read: [bits] => DateTime(bits);
    write: DateTime(bits) => [bits];
}

/// Which clock a [`DateTime`] is on, with .NET's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateTimeKind {
    Unspecified = 0,
    Utc = 1,
    Local = 2,
}

impl DateTime {
    pub(crate) const MIN: DateTime = DateTime(0);
    pub(crate) const MAX: DateTime = DateTime(MAX_TICKS);

    /// Fails outside the years 1 to 9999.
    pub fn new(ticks: i64, kind: DateTimeKind) -> Result<DateTime> {
        if !(0..=MAX_TICKS).contains(&ticks) {
            return Err(no_such_date());
        }
        Ok(DateTime(ticks | (kind as i64) << KIND_SHIFT))
    }

    /// The start of its day.
    pub fn midnight(self) -> DateTime {
        DateTime(self.0 - self.ticks() % DAY)
    }

    pub(crate) fn from_binary(bits: i64) -> Result<DateTime> {
        DateTime::new(DateTime(bits).ticks(), DateTime(bits).kind())
    }

    pub(crate) fn to_binary(self) -> i64 {
        self.0
    }

    pub(crate) fn ticks(self) -> i64 {
        self.0 & ((1 << KIND_SHIFT) - 1)
    }

    pub(crate) fn kind(self) -> DateTimeKind {
        match self.0.cast_unsigned() >> KIND_SHIFT {
            0 => DateTimeKind::Unspecified,
            1 => DateTimeKind::Utc,
            _ => DateTimeKind::Local,
        }
    }

    pub(crate) fn date(self) -> Date {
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
        Date { year, month, day: day + 1 }
    }

    /// Sunday is zero.
    pub(crate) fn weekday(self) -> usize {
        ((self.ticks() / DAY + 1) % 7) as usize
    }

    /// From 1.
    pub(crate) fn day_of_year(self) -> i64 {
        self.ticks() / DAY - days_before(self.date().year) + 1
    }

    pub(crate) fn plus(self, ticks: i64) -> Result<DateTime> {
        DateTime::new(self.ticks().saturating_add(ticks), self.kind())
    }

    pub(crate) fn plus_months(self, months: i64) -> Result<DateTime> {
        let Date { year, month, day } = self.date();
        let months = year * 12 + month - 1 + months;
        let (year, month) = (months.div_euclid(12), months.rem_euclid(12) + 1);
        let date = Date { year, month, day: day.min(days_in(year, month)) };
        DateTime::new(date.ticks()? + self.ticks() % DAY, self.kind())
    }
}

/// A day of the calendar. Each part counts from 1.
#[derive(Clone, Copy)]
pub(crate) struct Date {
    pub year: i64,
    pub month: i64,
    pub day: i64,
}

impl Date {
    /// The ticks at its start, if there is such a day.
    pub(crate) fn ticks(self) -> Result<i64> {
        let Date { year, month, day } = self;
        if !(1..=checked_days_in(year, month)?).contains(&day) {
            return Err(no_such_date());
        }
        let earlier_months: i64 = (1..month).map(|month| days_in(year, month)).sum();
        Ok((days_before(year) + earlier_months + day - 1) * DAY)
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

pub(crate) fn checked_days_in(year: i64, month: i64) -> Result<i64> {
    let is_valid = (1..=MAX_YEAR).contains(&year) && (1..=12).contains(&month);
    is_valid.then(|| days_in(year, month)).ok_or_else(no_such_date)
}

pub(crate) fn no_such_date() -> Fault {
    FaultKind::ArgumentOutOfRange.because("there is no such date and time")
}
