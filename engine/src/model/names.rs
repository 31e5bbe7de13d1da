//! Names and ids that every server accepts.

use sha2::{Digest, Sha256};

use crate::{Name, Text};

const MAX_NAME: usize = 64;
const MAX_ID: usize = 40;
/// The one length of id that Mistral's servers take.
const MINTED: usize = 9;

/// The name as a function may bear it. Different names stay different.
pub(super) fn function_name(name: &Name) -> Name {
    if is_well_formed(name, MAX_NAME) {
        return name.clone();
    }
    let stem = name.chars().map(|c| if is_allowed(c) { c } else { '_' });
    format!("{}_{}", stem.take(MAX_NAME - MINTED - 1).collect::<String>(), mint(name)).into()
}

/// The call's own id if it is well formed and new to the prompt, or else one that is derived from it.
pub(super) fn call_id(id: &Text, taken: impl Fn(&Text) -> bool) -> Text {
    let mut id = id.clone();
    while !is_well_formed(&id, MAX_ID) || taken(&id) {
        id = mint(&id);
    }
    id
}

/// A word of ours, lengthened until it differs from the author's names.
pub(super) fn unused<'a>(word: &str, names: impl Iterator<Item = &'a Name> + Clone) -> Name {
    let mut word = word.to_owned();
    while names.clone().any(|name| *name == word) {
        word.push('_');
    }
    word.into()
}

fn is_allowed(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

fn is_well_formed(text: &str, limit: usize) -> bool {
    (1..=limit).contains(&text.len()) && text.chars().all(is_allowed)
}

fn mint(seed: &str) -> Text {
    hex::encode(Sha256::digest(seed))[..MINTED].into()
}
