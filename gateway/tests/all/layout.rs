//! Splitting to a channel's size.

use turnwise_engine::Button;
use turnwise_gateway::channels::{Layout, utf16_len};

fn layout(text: usize) -> Layout {
    Layout { text, text_with_buttons: Some(text / 2), measure: utf16_len }
}

#[test]
fn a_text_breaks_at_a_paragraph_before_a_sentence_before_a_word() {
    assert_eq!(
        layout(24).parts("One two three.\n\nFour. Five six", &[]),
        ["One two three.", "Four. Five six"]
    );
    assert_eq!(
        layout(24).parts("One two three. Four five six", &[]),
        ["One two three.", "Four five six"]
    );
    assert_eq!(layout(13).parts("One two three four", &[]), ["One two three", "four"]);
}

#[test]
fn no_break_falls_inside_an_emoji_or_before_an_accent() {
    let family = "👩‍👩‍👧";
    assert_eq!(layout(10).parts(&family.repeat(2), &[]), [family, family]);
    assert_eq!(layout(4).parts("cafe\u{301}s", &[]), ["caf", "e\u{301}s"]);
}

#[test]
fn every_part_fits_and_nothing_is_lost() {
    let mut random = fastrand::Rng::with_seed(5);
    let pieces =
        ["a", "word ", ". ", "\n", "\n\n", "é", "😀", "👩‍👩‍👧", "語。", "\u{301}", "\r\n", " "];
    let buttons = [Button { id: "y".into(), label: "Yes".into() }];
    for _ in 0..2000 {
        let text = String::from_iter(
            (0..random.usize(..80)).map(|_| pieces[random.usize(..pieces.len())]),
        );
        let limit = random.usize(4..60);
        let parts = layout(limit).parts(&text, &buttons);
        assert!(
            parts.iter().all(|part| !part.trim().is_empty() && utf16_len(part) <= limit),
            "{parts:?}"
        );
        assert!(parts.last().is_none_or(|last| utf16_len(last) <= limit / 2), "{parts:?}");
        assert_eq!(
            parts.concat().replace(char::is_whitespace, ""),
            text.replace(char::is_whitespace, "")
        );
    }
}
