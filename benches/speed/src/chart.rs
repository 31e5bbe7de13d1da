//! The comparison as a picture.

use std::fmt::Write;

use crate::compare::Row;

const LEFT: f64 = 130.0;
/// The width of a factor of ten. The axis runs from a hundred to ten million.
const DECADE: f64 = 100.0;

pub fn draw(rows: &[Row]) -> String {
    let bottom = 44 + 58 * rows.len();
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 840 {}" font-family="sans-serif" font-size="13" fill="#222" role="img">
<title>Turns a second, Turnwise and its peers</title>
<rect width="100%" height="100%" fill="#fff"/>
<text x="{LEFT}" y="22" font-weight="bold">Turns a second (logarithmic scale; longer is faster)</text>
"##,
        bottom + 28
    );
    for (decade, label) in ["100", "1,000", "10,000", "100,000", "1,000,000"].iter().enumerate() {
        let (x, y) = (LEFT + DECADE * decade as f64, bottom + 16);
        let _ = writeln!(svg, r##"<path d="M{x} 34V{bottom}" stroke="#e4e4e4"/>"##);
        let _ = writeln!(
            svg,
            r##"<text x="{x}" y="{y}" text-anchor="middle" fill="#666">{label}</text>"##
        );
    }
    for (index, Row { workload, ours, peer, ratio, peer_name }) in rows.iter().enumerate() {
        let top = 44 + 58 * index;
        let (x, y) = (LEFT - 12.0, top + 25);
        let _ = writeln!(svg, r#"<text x="{x}" y="{y}" text-anchor="end">{workload}</text>"#);
        let ours =
            (ours, top, "#1f6feb", format!("Turnwise, {ratio:.*}x", usize::from(*ratio < 20.0)));
        for (rate, y, colour, name) in [ours, (peer, top + 22, "#9aa4b0", peer_name.to_string())] {
            let width = ((rate.log10() - 2.0) * DECADE).max(2.0).round();
            let (x, baseline) = (LEFT + width + 8.0, y + 14);
            let _ = writeln!(
                svg,
                r#"<rect x="{LEFT}" y="{y}" width="{width}" height="19" fill="{colour}"/>"#
            );
            let _ = writeln!(svg, r#"<text x="{x}" y="{baseline}">{name}</text>"#);
        }
    }
    svg + "</svg>\n"
}
