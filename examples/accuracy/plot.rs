//! Draws curves as SVG: the exact one as a line, and the simulated one as dots.

use super::cases::{Curve, Figure};

const COLORS: [&str; 4] = ["#c8372d", "#1f6fc4", "#1d8a4b", "#b06f00"];
/// The left, right, bottom and top of the plotted area, px.
const FRAME: [f64; 4] = [64.0, 470.0, 256.0, 16.0];

/// Round values that cover all of `values`.
fn ticks(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let (low, high) = values.fold((0.0_f64, 0.0_f64), |(low, high), v| (low.min(v), high.max(v)));
    let least = (high - low) / 6.0;
    let decade = 10_f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0].map(|n| n * decade).into_iter().find(|&step| step >= least).unwrap_or(10.0 * decade);
    let (first, last) = ((low / step + 0.05).floor() as i32, (high / step - 0.05).ceil() as i32);
    (first..=last).map(|n| (f64::from(n) * step * 1e9).round() / 1e9).collect()
}

pub fn svg([x_title, y_title]: [&str; 2], curves: &[(String, Curve)]) -> String {
    let [left, right, bottom, top] = FRAME;
    let points = || curves.iter().flat_map(|(_, curve)| &curve.0);
    let xs = ticks(points().map(|(x, _)| *x));
    let ys = ticks(points().flat_map(|(_, figure)| [figure.measured, figure.exact]));
    let along = |ticks: &[f64], value: f64| (value - ticks[0]) / (ticks[ticks.len() - 1] - ticks[0]);
    let x = |value| left + (right - left) * along(&xs, value);
    let y = |value| bottom + (top - bottom) * along(&ys, value);
    let text = |x: f64, y: f64, style: &str, words: &str| format!("<text x='{x:.1}' y='{y:.1}' {style}>{words}</text>");

    let mut parts = vec![
        "<svg xmlns='http://www.w3.org/2000/svg' width='640' height='300' font-family='sans-serif' font-size='12'>"
            .into(),
        "<rect width='640' height='300' fill='white'/>".into(),
        text((left + right) / 2.0, bottom + 36.0, "text-anchor='middle'", x_title),
        text(-(top + bottom) / 2.0, 16.0, "text-anchor='middle' transform='rotate(-90)'", y_title),
        text(right + 16.0, top + 10.0, "", "Lines are exact,"),
        text(right + 16.0, top + 26.0, "", "dots simulated."),
    ];
    for &tick in &xs {
        parts.push(format!("<path d='M{:.1} {top}V{bottom}' stroke='#ddd'/>", x(tick)));
        parts.push(text(x(tick), bottom + 16.0, "text-anchor='middle'", &tick.to_string()));
    }
    for &tick in &ys {
        parts.push(format!("<path d='M{left} {:.1}H{right}' stroke='#ddd'/>", y(tick)));
        parts.push(text(left - 6.0, y(tick) + 4.0, "text-anchor='end'", &tick.to_string()));
    }
    for (row, ((label, curve), color)) in (3..).zip(curves.iter().zip(COLORS.iter().cycle())) {
        let corner = |&(at, figure): &(f64, Figure)| format!("{:.1},{:.1}", x(at), y(figure.exact));
        let dot = |&(at, figure): &(f64, Figure)| format!("M{:.1} {:.1}h0.01", x(at), y(figure.measured));
        let line: Vec<String> = curve.0.iter().map(corner).collect();
        let dots: String = curve.0.iter().map(dot).collect();
        parts.push(format!("<polyline points='{}' fill='none' stroke='#555'/>", line.join(" ")));
        parts.push(format!("<path d='{dots}' stroke='{color}' stroke-width='5' stroke-linecap='round'/>"));
        let level = top + 18.0 * f64::from(row);
        parts.push(format!("<circle cx='{}' cy='{}' r='3' fill='{color}'/>", right + 19.0, level - 4.0));
        parts.push(text(right + 28.0, level, "", label));
    }
    parts.join("\n") + "\n</svg>\n"
}
