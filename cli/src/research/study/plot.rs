//! The scores as a picture: for each variant a line from worst to best, with a dot at the mean.

use std::fmt::Write;

use super::table::Row;
use crate::picture::escaped;

const ROW_HEIGHT: usize = 20;
const TOP: usize = 40;
const PLOT_WIDTH: f64 = 520.0;
const LETTER_WIDTH: usize = 8;

/// Paul Tol's bright colours, which stay apart for the colour-blind.
const COLOURS: [&str; 6] = ["#4477aa", "#ee6677", "#228833", "#aa3377", "#66ccee", "#ccbb44"];

/// Families need no escaping, as the registry allows only letters, digits, `-` and `_` in them.
pub fn svg(rows: &[Row], budget: &str) -> String {
    let least = rows.iter().map(|row| row.score.least).reduce(f64::min).unwrap_or(0.0);
    let most = rows.iter().map(|row| row.score.most).fold(least + 1.0, f64::max);
    let step = [1.0, 2.0, 5.0, 10.0, 20.0].into_iter().find(|step| (most - least) / step <= 10.0).unwrap_or(50.0);
    let (first, last) = ((least / step).floor(), (most / step).ceil());
    let longest = |name: fn(&Row) -> String| rows.iter().map(|row| name(row).len()).max().unwrap_or(0) * LETTER_WIDTH;
    let left = (longest(|row| row.family.clone()) + longest(Row::name) + 30) as f64;
    let x = |score: f64| left + PLOT_WIDTH * (score / step - first) / (last - first);
    let (width, bottom) = (left + PLOT_WIDTH + 60.0, TOP + ROW_HEIGHT * rows.len());

    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{}' font-family='sans-serif' font-size='12'>\n\
         <rect width='100%' height='100%' fill='white'/>\n\
         <text x='8' y='22' font-size='14'>Matched edges after {budget}: worst, mean and best</text>\n",
        bottom + 30
    );
    for tick in (first as u32..=last as u32).map(|nth| f64::from(nth) * step) {
        let at = x(tick);
        let _ = writeln!(svg, "<path d='M{at:.1} {TOP}V{bottom}' stroke='#ddd'/>");
        let _ = writeln!(svg, "<text x='{at:.1}' y='{}' text-anchor='middle'>{tick}</text>", bottom + 16);
    }
    let mut y = TOP + ROW_HEIGHT / 2;
    for (family, colour) in rows.chunk_by(|a, b| a.family == b.family).zip(COLOURS.iter().cycle()) {
        let _ = writeln!(svg, "<text x='8' y='{}' fill='{colour}'>{}</text>", y + 4, family[0].family);
        for row in family {
            let (worst, mean, best) = (x(row.score.least), x(row.score.mean), x(row.score.most));
            let _ = writeln!(
                svg,
                "<text x='{}' y='{}' text-anchor='end'>{}</text>",
                left - 10.0,
                y + 4,
                escaped(&row.name())
            );
            let _ = writeln!(svg, "<path d='M{worst:.1} {y}H{best:.1}' stroke='{colour}' stroke-width='2'/>");
            let _ = writeln!(svg, "<circle cx='{mean:.1}' cy='{y}' r='4' fill='{colour}'/>");
            let _ = writeln!(svg, "<text x='{:.1}' y='{}' fill='#555'>{:.1}</text>", best + 8.0, y + 4, row.score.mean);
            y += ROW_HEIGHT;
        }
    }
    svg + "</svg>\n"
}
