//! Keys and tokens.

use std::fmt;

use subtle::ConstantTimeEq;

use crate::ids::random_id;

/// A key or a token. Formatting one shows nothing of it.
#[derive(Clone)]
pub struct Secret(String);

impl Secret {
    /// The secret without the blanks around it, such as a file's last line break. A blank text is no secret.
    pub fn new(text: &str) -> Option<Secret> {
        let text = text.trim();
        (!text.is_empty()).then(|| Secret(text.to_owned()))
    }

    /// A new secret of 192 random bits.
    pub fn generate() -> Secret {
        Secret(format!("tw_{}", random_id()))
    }

    /// The secret itself.
    pub fn expose(&self) -> &str {
        &self.0
    }

    /// Compares in a time that does not depend on where the two differ.
    pub fn matches(&self, given: impl AsRef<[u8]>) -> bool {
        self.0.as_bytes().ct_eq(given.as_ref()).into()
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(turnwise_engine::MASK)
    }
}
