//! How a section of the format is declared, so that YAML, JSON Schema and Rust share one definition.

use serde_json::Value;

use super::Map;
use crate::{Approver, Name, Object, project::Sharing};

/// Declares a section: a struct that refuses unknown keys, with a `new` that takes the required keys and a setter for
/// each of the others.
macro_rules! section {
    (
        $(#[$doc:meta])*
        pub struct $name:ident {
            $(required { $($(#[$required_doc:meta])* $required:ident: $required_type:ty,)+ })?
            optional { $($(#[$optional_doc:meta])* $optional:ident: $optional_type:ty,)* }
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            $($($(#[$required_doc])* pub $required: $required_type,)+)?
            $(
                $(#[$optional_doc])*
                #[serde(default, skip_serializing_if = "crate::values::is_default")]
                pub $optional: $optional_type,
            )*
        }

        impl $name {
            /// Takes the required keys, and leaves the others unset.
            pub fn new($($($required: impl Into<$required_type>),+)?) -> $name {
                $name { $($($required: $required.into(),)+)? $($optional: Default::default(),)* }
            }

            $(
                #[doc = concat!("Sets [`", stringify!($optional), "`](field@Self::", stringify!($optional), "), or adds to it if it is a list or a map.")]
                #[must_use]
                pub fn $optional<V>(mut self, value: V) -> $name
                where
                    $optional_type: crate::format::Accepts<V>,
                {
                    crate::format::Accepts::accept(&mut self.$optional, value);
                    self
                }
            )*
        }

        crate::format::section::optional!($name);
        crate::format::section::default_unless_required!($name $($($required)+)?);
    };
}

macro_rules! default_unless_required {
    ($name:ident) => {
        impl Default for $name {
            fn default() -> $name {
                $name::new()
            }
        }
    };
    ($name:ident $($required:ident)+) => {};
}

/// Lets setters take anything that converts into these types.
macro_rules! optional {
    ($($type:ty),+) => {$(
        impl<V: Into<$type>> crate::format::Accepts<V> for Option<$type> {
            fn accept(&mut self, value: V) {
                *self = Some(value.into());
            }
        }
    )+};
}

/// Lets a text stand for the short form of a section.
macro_rules! from_text {
    ($($type:ty => $make:expr),+ $(,)?) => {$(
        impl From<&str> for $type {
            fn from(text: &str) -> $type {
                $make(text.into())
            }
        }

        impl From<String> for $type {
            fn from(text: String) -> $type {
                $make(text.into())
            }
        }

        crate::format::section::optional!($type);
    )+};
}

pub(super) use {default_unless_required, from_text, optional, section};

/// A key of the format that a setter can fill from a `V`.
pub trait Accepts<V> {
    /// Sets the key, or adds to it if it is a list or a map.
    fn accept(&mut self, value: V);
}

optional!(String, Name, Value, Approver, Sharing);

// Numbers take their own type alone, so that a literal needs no suffix.
macro_rules! exact {
    ($($type:ty),+) => {$(
        impl Accepts<$type> for Option<$type> {
            fn accept(&mut self, value: $type) {
                *self = Some(value);
            }
        }
    )+};
}

exact!(bool, u32, f64, Object);

impl Accepts<bool> for bool {
    fn accept(&mut self, value: bool) {
        *self = value;
    }
}

impl<T, V: IntoIterator<Item: Into<T>>> Accepts<V> for Vec<T> {
    fn accept(&mut self, items: V) {
        self.extend(items.into_iter().map(Into::into));
    }
}

impl<T, V> Accepts<V> for Option<Vec<T>>
where
    Vec<T>: Accepts<V>,
{
    fn accept(&mut self, items: V) {
        self.get_or_insert_default().accept(items);
    }
}

impl<T, K: Into<Name>, U: Into<T>, V: IntoIterator<Item = (K, U)>> Accepts<V> for Map<T> {
    fn accept(&mut self, entries: V) {
        self.extend(entries.into_iter().map(|(name, value)| (name.into(), value.into())));
    }
}

impl<T, V> Accepts<V> for Option<Map<T>>
where
    Map<T>: Accepts<V>,
{
    fn accept(&mut self, entries: V) {
        self.get_or_insert_default().accept(entries);
    }
}

/// Reads a key whose null differs from its absence.
pub(super) fn present<'de, D: serde::Deserializer<'de>>(
    value: D,
) -> Result<Option<Value>, D::Error> {
    serde::Deserialize::deserialize(value).map(Some)
}
