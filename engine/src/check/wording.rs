//! What the English of an outcome's name and description suggests.

use crate::format::Exit;

/// Declares a regular expression that is built on first use. Its classes are ASCII, which builds far faster.
macro_rules! pattern {
    ($name:ident = $source:literal) => {
        static $name: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            let source = $source.replace(r"\b", r"(?-u:\b)").replace(r"\w", "[0-9a-z_]");
            regex::Regex::new(&source).expect("the pattern is well formed")
        });
    };
}

pub(super) use pattern;

pub(super) fn description(exit: &Exit) -> &str {
    exit.description.as_deref().unwrap_or_default().trim()
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The text in lower case, with names such as `max_retry` spelled as words.
pub(super) fn spaced(text: &str) -> String {
    text.to_lowercase().replace(['_', '-'], " ").replace('’', "'")
}

fn text(exit: &Exit) -> String {
    spaced(&format!("{}. {}", exit.label(), description(exit)))
}

/// Whether the lints on wording can judge it. They stay silent on other languages.
pub(super) fn is_english(text: &str) -> bool {
    pattern!(
        ENGLISH = r"\b(the|customer|user|caller|they|wants?|has|is|are|and|of|for|with|about|when|\w{3,}(ed|ing))\b"
    );
    ENGLISH.is_match(&text.to_lowercase())
}

/// The customer refuses, leaves or wants something else, or the agent gets nowhere.
pub(super) fn is_unhappy(exit: &Exit) -> bool {
    pattern!(
        UNHAPPY = r"n't\b|\b(no|not|none|nothing|neither|never|cannot|unable|without|other|others|otherwise|else|elsewhere|another|different|declin\w*|refus\w*|reject\w*|den(y|ies|ied)|disagree\w*|cancel\w*|stop\w*|quits?|abort\w*|abandon\w*|leaves?|later|goodbye|bye|wrong|invalid|incorrect|ineligible|missing|fail\w*|un(clear|sure|known|related|happy|decided|available|verified|resolved|supported|satisfied)|off topic|out of scope|human|person|operator|representative|colleague|staff|escalat\w*|hand ?over|complain\w*|angry|upset|frustrat\w*|changed? (their|his|her) mind|changed mind|turns? (\w+ ){0,3}down|backs? out|keeps? (it|the))\b"
    );
    UNHAPPY.is_match(&text(exit)) || is_giving_up(exit)
}

/// It is the agent that has to decide to stop trying.
pub(super) fn is_giving_up(exit: &Exit) -> bool {
    pattern!(
        GIVING_UP = r"\b(max(imum)? (retr|attempt|tr[yi])\w*|(giv(e|es|ing|en)|gave) up|too many|(\d+|two|three|four|five|several|repeated|multiple|many|of) (\w+ )?(attempts|tries|retries)|(attempts|tries|retries) (exceeded|used)|exhausted|repeatedly|unresolved|stuck|dead end|no progress|getting nowhere|(you|agent|we) (cannot|can't|could not|couldn't|are unable)|(could not|couldn't|cannot|can't) be (verified|identified|resolved|collected|helped)|(verification|identification) failed)\b|^(cannot|could not|unable|failed) "
    );
    pattern!(
        BY_CUSTOMER =
            r"\b(customer|user|caller|they) (has |have |wants to )?(giv(e|es|en)|gave) up"
    );
    let text = text(exit);
    GIVING_UP.is_match(&text) && !BY_CUSTOMER.is_match(&text)
}

/// It asks for another go at the same thing.
pub(super) fn is_retry(exit: &Exit) -> bool {
    pattern!(
        RETRY = r"\b(retr(y|ies|ying)|re ?(ask|prompt)|(try|tries|ask|asks|asked|asking) (\w+ )?again|once more|another (try|attempt|go)|start over|unclear|invalid|(not|n't) (understand|understood|valid))\b"
    );
    RETRY.is_match(&text(exit))
}
