//! A profile as a flame graph: a box is as wide as its cost, and stands on its caller.
//!
//! The SVG has no script, so it shows anywhere. Each box clips its own label, in any script's width.

use super::{Profile, Site, percentage};

const WIDTH: f64 = 1200.0;
const ROW_HEIGHT: usize = 18;
/// A narrower box could be neither seen nor pointed at.
const LEAST_WIDTH: f64 = 0.1;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Frame<'a> {
    name: &'a str,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Event,
    Function,
    Library,
}

/// `name` labels the bottom box, which stands for the whole run.
pub(crate) fn flame_graph(profile: &Profile, name: &str) -> String {
    let mut stacks: Vec<_> =
        profile.sites.iter().map(|(site, stats)| (frames(site, name), stats.cost)).collect();
    stacks.sort();
    let rows = stacks.iter().map(|(frames, _)| frames.len()).max().unwrap_or(1);
    let (height, total) = (rows * ROW_HEIGHT, profile.total().cost);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {WIDTH} {height}\" \
         font-family=\"sans-serif\" font-size=\"12\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n"
    );
    for row in 0..rows {
        let mut start = 0;
        for group in stacks.chunk_by(|(a, _), (b, _)| a.get(..=row) == b.get(..=row)) {
            let cost = group.iter().map(|(_, cost)| cost).sum();
            if let Some(frame) = group[0].0.get(row) {
                svg.extend(frame.draw(start, cost, total, height - (row + 1) * ROW_HEIGHT));
            }
            start += cost;
        }
    }
    svg + "</svg>\n"
}

fn frames<'a>(site: &'a Site, program: &'a str) -> Vec<Frame<'a>> {
    // In mutual recursion, the innermost function has been entered before.
    let again = site.function.as_ref().filter(|&it| site.callers.last() != Some(it));
    let functions = site.callers.iter().chain(again).map(|function| Frame {
        name: &function.name,
        kind: if function.is_library { Kind::Library } else { Kind::Function },
    });
    let roots = [program, &site.event].map(|name| Frame { name, kind: Kind::Event });
    roots.into_iter().chain(functions).collect()
}

impl Frame<'_> {
    fn draw(self, start: u64, cost: u64, total: u64, y: usize) -> Option<String> {
        let [x, width] = [start, cost].map(|it| WIDTH * it as f64 / total as f64);
        let (name, share) = (escape(self.name), percentage(cost, total));
        let fill = match self.kind {
            Kind::Event => "#c9d1d9",
            Kind::Function => "#f9a65a",
            Kind::Library => "#f7dc8f",
        };
        (width >= LEAST_WIDTH).then(|| {
            format!(
                "<svg x=\"{x:.2}\" y=\"{y}\" width=\"{width:.2}\" height=\"{ROW_HEIGHT}\">\
                 <title>{name}: {cost} ({share})</title>\
                 <rect width=\"100%\" height=\"100%\" fill=\"{fill}\" stroke=\"white\"/>\
                 <text x=\"4\" y=\"13\">{name}</text></svg>\n"
            )
        })
    }
}

fn escape(text: &str) -> String {
    let is_forbidden = |it: char| it.is_control() || matches!(it, '\u{FFFE}' | '\u{FFFF}');
    let text = text.replace(is_forbidden, "\u{FFFD}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
