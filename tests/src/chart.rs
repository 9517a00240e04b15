//! The manual's chart: how many times cheaper than UdonSharp's each of our programs is.

use std::fmt::Write;

const WIDTH: usize = 640;
const LEFT: f64 = 110.0;
const TOP: usize = 36;
const ROW: usize = 22;
/// The length of the longest bar.
const SPAN: f64 = 470.0;

/// An SVG with a bar for each name and ratio, longest first.
pub fn ratios(mut bars: Vec<(String, f64)>) -> String {
    bars.sort_by(|a, b| b.1.total_cmp(&a.1));
    let unit = SPAN / bars.first().map_or(1.0, |(_, longest)| longest.max(1.0));
    let (bottom, one) = (TOP + ROW * bars.len(), LEFT + unit);
    let height = bottom + 28;
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-family="sans-serif" font-size="13" fill="#222">
<rect width="100%" height="100%" fill="#fff"/>
<text x="{LEFT}" y="22" font-weight="bold">UdonSharp's cost, divided by udonc's</text>
"##
    );
    for (row, (name, ratio)) in bars.iter().enumerate() {
        let (top, length) = (TOP + ROW * row, ratio * unit);
        let (baseline, before, after) = (top + 13, LEFT - 8.0, LEFT + length + 6.0);
        let _ = writeln!(
            svg,
            r##"<text x="{before}" y="{baseline}" text-anchor="end">{name}</text>
<rect x="{LEFT}" y="{top}" width="{length:.0}" height="17" fill="#d9822b"/>
<text x="{after:.0}" y="{baseline}">{ratio:.2}×</text>"##
        );
    }
    let caption = bottom + 16;
    svg + &format!(
        r##"<path d="M{one:.0} {TOP}V{bottom}" stroke="#222" stroke-dasharray="3"/>
<text x="{one:.0}" y="{caption}" text-anchor="middle">UdonSharp</text>
</svg>
"##
    )
}
