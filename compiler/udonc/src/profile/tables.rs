//! A profile as text. Names come last in a row, so their width on a terminal does not matter.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use udonc_syntax::SourceMap;
use udonc_vm::Stats;

use super::{Line, Profile, Site, percentage};

const MOST_SOURCE_CHARACTERS: usize = 72;

/// What the compiler adds to an event, and what runs before the event's first extern.
const NO_SOURCE: &str = "(entering and leaving events)";

/// Shows only the `top` costliest functions and lines.
pub(crate) fn tables(profile: &Profile, sources: &SourceMap, top: usize) -> String {
    let Stats { externs, instructions, cost } = profile.total();
    let mut text = format!("externs={externs} instructions={instructions} cost={cost}\n");
    text += &events(profile);
    if profile.sites.iter().any(|(site, _)| site.function.is_some()) {
        text += &functions(profile, sources, top);
        text += &lines(profile, sources, top);
    }
    text
}

fn events(profile: &Profile) -> String {
    let total = profile.total().cost;
    let rows = ranked(sums(profile, |site| [&site.event])).map(|(event, cost)| {
        let runs = profile.runs[event];
        let mean = (cost / runs).to_string();
        [cost.to_string(), percentage(cost, total), runs.to_string(), mean, event.to_string()]
    });
    table(["Cost", "Share", "Runs", "Mean", "Event"], rows, usize::MAX)
}

fn functions(profile: &Profile, sources: &SourceMap, top: usize) -> String {
    let (total, own) = (profile.total().cost, sums(profile, |site| &site.function));
    let rows = ranked(sums(profile, |site| &site.callers)).map(|(function, cost)| {
        let own = own.get(function).copied().unwrap_or(0);
        let name = format!("{}  ({})", function.name, sources[function.file].path);
        [cost.to_string(), percentage(cost, total), own.to_string(), percentage(own, total), name]
    });
    table(["Cost", "Share", "Own", "Share", "Function"], rows, top)
}

fn lines(profile: &Profile, sources: &SourceMap, top: usize) -> String {
    let total = profile.total().cost;
    let rows = ranked(sums(profile, |site| [site.line])).map(|(line, cost)| {
        let line = line.map_or_else(|| NO_SOURCE.to_owned(), |line| quote(line, sources));
        [cost.to_string(), percentage(cost, total), line]
    });
    table(["Cost", "Share", "Line"], rows, top)
}

fn quote(Line { file, number }: Line, sources: &SourceMap) -> String {
    let text = sources[file].text.lines().nth(number as usize - 1).unwrap_or_default().trim();
    let shown: String = text.chars().take(MOST_SOURCE_CHARACTERS).collect();
    let ellipsis = if shown.len() < text.len() { "…" } else { "" };
    format!("{}:{number}  {}{ellipsis}", sources[file].path, shown.replace(char::is_control, " "))
}

/// Adds each site's cost to each of its keys.
fn sums<'a, K: Ord, I: IntoIterator<Item = K>>(
    profile: &'a Profile,
    keys: impl Fn(&'a Site) -> I,
) -> BTreeMap<K, u64> {
    let mut sums = BTreeMap::new();
    for (site, stats) in &profile.sites {
        keys(site).into_iter().for_each(|key| *sums.entry(key).or_default() += stats.cost);
    }
    sums
}

fn ranked<K>(sums: BTreeMap<K, u64>) -> impl ExactSizeIterator<Item = (K, u64)> {
    let mut sums = Vec::from_iter(sums);
    sums.sort_by_key(|&(_, cost)| Reverse(cost));
    sums.into_iter()
}

fn table<const N: usize>(
    headings: [&str; N],
    rows: impl ExactSizeIterator<Item = [String; N]>,
    most_rows: usize,
) -> String {
    let hidden = rows.len().saturating_sub(most_rows);
    let rows: Vec<_> =
        [headings.map(str::to_owned)].into_iter().chain(rows.take(most_rows)).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let widths: Vec<_> = (0..N - 1).map(width).collect();
    let mut text = "\n".to_owned();
    for row in &rows {
        text.extend(row.iter().zip(&widths).map(|(cell, width)| format!("{cell:>width$}  ")));
        text += &format!("{}\n", row[N - 1]);
    }
    if hidden > 0 {
        text += &format!("... and {hidden} more\n");
    }
    text
}
