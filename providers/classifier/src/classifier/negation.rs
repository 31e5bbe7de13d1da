//! "Cancel it" and "don't cancel it" have nearly the same embedding. So a guess is sure only where
//! the message denies what the class's examples deny.

use std::collections::HashSet;

/// Words that turn something down.
const REFUSALS: &str = "no nope never neither nor without instead rather stop avoid refuse skip \
    forget nevermind undo against \
    nicht kein keine keinen keinem keiner nie niemals ohne \
    ne pas non jamais sans aucun aucune nunca sin tampoco ni não nao nem sem senza \
    niet geen nooit zonder inte ikke ej bez не нет ні без değil yok hayır \
    tidak jangan bukan không đừng δεν μην όχι لا لن ليس לא אל नहीं मत";
/// Words that say that something is not so.
const DENIALS: &str = "not cannot cant unable nothing nobody none isnt arent wasnt werent hasnt \
    havent hadnt didnt doesnt dont shouldnt couldnt wouldnt wont";
/// Before "not", these turn something down: "rather not", "let's not".
const ORDERS: &str = "should shouldn must mustn need needn please s lets";
/// So do these, unless one of [`SUBJECTS`] comes first: "don't cancel", but "I don't see it".
const DO: &str = "do don dont";
const SUBJECTS: &str = "i we they still really just";
/// Before one of [`QUESTIONS`], these make a denial a way of asking: "I don't know how".
const PUZZLES: &str = "know understand sure idea remember out matter";
const QUESTIONS: &str = "why how what where when which who";
/// After a denial, these make it a refusal: "not interested", "didn't ask for".
const WISHES: &str = "want wanted wanna wish need needed needing like interested looking trying \
    asking ask asked going plan planning intend mean";
/// Words that are never what a message denies.
const FILLERS: &str = "a an the to for of on in at about this that it my me i you your we our is \
    am are be been being was have has had get any anymore longer more yet even really actually \
    figure just ever please thanks thank able seem and or do";
/// Negation in scripts that put no spaces around it.
const MARKS: [&str; 11] =
    ["不", "没", "沒", "别", "別", "ない", "ません", "않", "마세요", "안 ", "ไม่"];

fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry == word)
}

/// What a text affirms and denies, as the beginnings of words, so that inflections match.
#[derive(Default)]
pub(super) struct Stance {
    affirmed: HashSet<String>,
    /// An empty word is a negation of nothing in particular, as in "no thanks".
    denied: HashSet<String>,
    refuses: bool,
}

impl Stance {
    pub fn of(text: &str) -> Self {
        let text = text.to_lowercase();
        let mut stance = Self::default();
        for clause in text.split(['.', ',', ';', '!', '?', '\n']) {
            stance.read(clause);
        }
        for mark in MARKS {
            for (at, _) in text.match_indices(mark) {
                stance.denied.insert(text[at..].chars().take(3).collect());
                stance.refuses = true;
            }
        }
        stance
    }

    fn read(&mut self, clause: &str) {
        let words: Vec<_> =
            clause.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let mut open = false;
        for (index, &word) in words.iter().enumerate() {
            let back = |steps| index.checked_sub(steps).map_or("", |index| words[index]);
            let next = words.get(index + 1).copied().unwrap_or_default();
            // "Isn't" arrives as "isn" and "t".
            if among(DENIALS, word) || word == "t" && back(1).ends_with('n') {
                let (verb, subject) =
                    if word == "dont" { (word, back(1)) } else { (back(1), back(2)) };
                let orders = among(DO, verb) && !among(SUBJECTS, subject);
                self.refuses |= orders || verb.is_empty() || among(ORDERS, verb);
                open = true;
                // "Why isn't my card working" denies something, but not "card".
                if words[0] == "why" && index <= 2 {
                    self.denied.insert(String::new());
                    open = false;
                }
            } else if among(REFUSALS, word) {
                (self.refuses, open) = (true, true);
            } else if among(WISHES, word) {
                self.refuses |= open;
            } else if open && among(PUZZLES, word) && among(QUESTIONS, next) {
                open = false;
            } else if !among(FILLERS, word) && next != "t" {
                let side = if open { &mut self.denied } else { &mut self.affirmed };
                side.insert(word.chars().take(4).collect());
                open = false;
            }
        }
        if open {
            self.denied.insert(String::new());
        }
    }

    /// Whether this message may mean the opposite of a class's `examples`.
    pub fn may_oppose(&self, examples: &[Stance], nearest: &Stance) -> bool {
        let affirmed = |word| examples.iter().any(|example| example.affirmed.contains(word));
        let denied = |word| examples.iter().any(|example| example.denied.contains(word));
        // Complaints are worded in many ways: "hasn't arrived" is as good as "didn't come".
        let harmless = !self.refuses && (!nearest.denied.is_empty() || self.says_much_else());
        let denies_more = |word| !denied(word) && (affirmed(word) || !harmless);
        let adds_nothing = self
            .affirmed
            .iter()
            .all(|word| nearest.affirmed.contains(word) || nearest.denied.contains(word));
        let affirms_more = |word| self.affirmed.contains(word) && (adds_nothing || !affirmed(word));
        self.denied.iter().any(denies_more)
            || nearest.denied.iter().any(affirms_more)
            || self.refuses && !nearest.refuses && self.denied.iter().any(affirmed)
            || nearest.refuses && !nearest.says_much_else() && self.denied.is_empty()
    }

    /// Whether a negation is a side remark of the text.
    fn says_much_else(&self) -> bool {
        self.affirmed.len() >= 5
    }
}
