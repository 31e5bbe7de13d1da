//! The cryptography that channels share.

use hmac::{KeyInit, Mac};
use sha2::Sha256;
use subtle::ConstantTimeEq;

use super::Rejection;

pub type HmacSha1 = hmac::Hmac<sha1::Sha1>;
pub type HmacSha256 = hmac::Hmac<Sha256>;

/// The HMAC of the pieces, joined with nothing between them.
pub fn sign<M: Mac + KeyInit>(key: &[u8], pieces: &[&[u8]]) -> Vec<u8> {
    let mut mac = M::new_from_slice(key).expect("HMAC takes a key of any length");
    pieces.iter().for_each(|piece| mac.update(piece));
    mac.finalize().into_bytes().to_vec()
}

/// Compares two signatures in constant time.
pub fn check(expected: &str, given: &str) -> Result<(), Rejection> {
    bool::from(expected.as_bytes().ct_eq(given.as_bytes()))
        .then_some(())
        .ok_or(Rejection::Signature)
}
