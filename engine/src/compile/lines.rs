//! Compiles the engine's own lines and words: the project's, over the built-in ones.

use std::sync::LazyLock;

use super::Compiler;
use crate::{
    Text,
    answer::fold,
    check::Path,
    format::{Message, Messages, Words},
    load::{Document, Source},
    project::{ByLanguage, Lines, WordList, opening},
};

static BUILT_IN: LazyLock<Messages> = LazyLock::new(|| {
    let source = Source::new("messages.yaml", include_str!("messages.yaml"));
    Document::parse(vec![source]).read().expect("the built-in messages are well formed")
});

impl Compiler<'_> {
    pub(super) fn lines(&mut self) -> Lines {
        let layers = [self.definition.messages.as_ref(), Some(&*BUILT_IN)];
        let layers = || layers.into_iter().flatten();
        let mut line = |key, pick: fn(&Messages) -> &Option<Message>| {
            let message = layers().find_map(|layer| pick(layer).as_ref());
            self.message(message.unwrap_or(&"".into()), &Path::of("messages", key))
        };
        let words = |pick: fn(&Messages) -> &Option<Words>| match layers()
            .find_map(|layer| pick(layer).as_ref())
        {
            Some(Words::ByLanguage(lists)) => ByLanguage::of(
                lists.iter().map(|(language, list)| (language.clone(), word_list(list))).collect(),
            ),
            list => ByLanguage::one(list.map(word_list).unwrap_or_default()),
        };
        let words = [
            words(|m| &m.yes),
            words(|m| &m.no),
            words(|m| &m.repeat),
            words(|m| &m.cancel),
            words(|m| &m.human),
        ];
        let lists = words
            .iter()
            .flat_map(|lists| lists.others.iter().map(|(_, list)| list).chain([&lists.fallback]));
        let folded = lists.flat_map(|list| &list.folded);
        Lines {
            error: line("error", |m| &m.error),
            invalid_answer: line("invalid_answer", |m| &m.invalid_answer),
            stale_button: line("stale_button", |m| &m.stale_button),
            handover: line("handover", |m| &m.handover),
            confirm: line("confirm", |m| &m.confirm),
            cancelled: line("cancelled", |m| &m.cancelled),
            timed_out: line("timed_out", |m| &m.timed_out),
            waiting: line("waiting", |m| &m.waiting),
            corrected: line("corrected", |m| &m.corrected),
            correction_refused: line("correction_refused", |m| &m.correction_refused),
            which_one: line("which_one", |m| &m.which_one),
            did_you_mean: line("did_you_mean", |m| &m.did_you_mean),
            longest_word: folded.clone().map(Text::len).max().unwrap_or(0),
            openings: folded.filter_map(|word| opening(word)).collect(),
            words,
        }
    }
}

fn word_list(words: &Words) -> WordList {
    let words = match words {
        Words::One(word) => std::slice::from_ref(word),
        Words::List(words) => words,
        Words::ByLanguage(lists) => {
            return lists.values().next().map(word_list).unwrap_or_default();
        }
    };
    WordList {
        label: words.first().map(Text::from).unwrap_or_default(),
        folded: words.iter().filter_map(|word| fold(word, usize::MAX)).collect(),
    }
}
