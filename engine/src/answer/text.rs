//! Evens out the ways in which the same text can be typed.

use smol_str::SmolStrBuilder;
use unicode_normalization::UnicodeNormalization;

use crate::Text;

/// The zero of each script's decimal digits that compatibility normalisation leaves alone: Arabic, Persian, N'Ko,
/// the scripts of India, Sinhala, Thai, Lao, Tibetan, Myanmar, Khmer and Mongolian.
const ZEROS: [u32; 19] = [
    0x660, 0x6f0, 0x7c0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66, 0xde6,
    0xe50, 0xed0, 0xf20, 0x1040, 0x17e0, 0x1810,
];

/// Marks of direction and zero-width spaces, which come along with pasted text.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

pub(super) fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || is_invisible(c))
}

/// The text with ASCII digits and signs, and without full-width forms.
pub(super) fn plain(text: &str) -> String {
    let ascii = |c: char| match c {
        '’' | '‘' => '\'',
        '−' | '–' | '‐' => '-',
        '。' => '.',
        _ => (ZEROS.iter().find_map(|zero| char::from_digit(u32::from(c).checked_sub(*zero)?, 10)))
            .unwrap_or(c),
    };
    // Normalising would make `10²` into `102`.
    let kept = |c: char| {
        if matches!(c, '²' | '³' | '¹' | '\u{2070}'..='\u{2089}' | '¼'..='¾') {
            '\u{fffd}'
        } else {
            c
        }
    };
    text.chars().filter(|c| !is_invisible(*c)).map(kept).nfkc().map(ascii).collect()
}

/// A whole message in lower case, with single spaces, and without commas or a closing `.` or `!`.
/// `None` when nothing is left, or more than `longest` bytes.
pub(crate) fn fold(text: &str, longest: usize) -> Option<Text> {
    let normalised;
    let text = if text.is_ascii() {
        text
    } else if text.len() > longest.saturating_mul(16) {
        return None;
    } else {
        normalised = plain(text).to_lowercase();
        &normalised
    };
    let text = text
        .trim_end_matches(['.', '!', ' ', '\t', '\r', '\n'])
        .trim_start_matches([' ', '¡', '¿']);
    let (mut folded, mut length) = (SmolStrBuilder::new(), 0);
    for word in
        text.split(|c: char| c.is_ascii_whitespace() || c == ',').filter(|word| !word.is_empty())
    {
        if length > 0 {
            folded.push(' ');
        }
        length += word.len() + usize::from(length > 0);
        if length > longest {
            return None;
        }
        word.chars().for_each(|c| folded.push(c.to_ascii_lowercase()));
    }
    (length > 0).then(|| folded.finish())
}

/// What a code or a reference may have been meant as: in ASCII digits, and without a closing full stop.
pub(super) fn respellings(plain: &str) -> impl Iterator<Item = &str> {
    [plain, plain.trim_end_matches(['.', '!'])].into_iter()
}
