//! Choosing by the customer's language.

use crate::Name;

/// Something that may differ by language.
pub(crate) struct ByLanguage<T> {
    /// What serves when the language is unset, or is none of the listed ones.
    pub fallback: T,
    /// The fallback's language, if it has one.
    pub fallback_language: Option<Name>,
    pub others: Vec<(Name, T)>,
}

impl<T> ByLanguage<T> {
    pub fn one(value: T) -> ByLanguage<T> {
        ByLanguage { fallback: value, fallback_language: None, others: Vec::new() }
    }

    /// The entry called `default` is the fallback, or else the first.
    pub fn of(mut entries: Vec<(Name, T)>) -> ByLanguage<T>
    where
        T: Default,
    {
        if entries.is_empty() {
            return ByLanguage::one(T::default());
        }
        let default = entries.iter().position(|(language, _)| language == "default");
        let (language, fallback) = entries.remove(default.unwrap_or(0));
        ByLanguage { fallback, fallback_language: Some(language), others: entries }
    }

    pub fn languages(&self) -> impl Iterator<Item = &str> {
        let others = self.others.iter().map(|(language, _)| language);
        self.fallback_language.iter().chain(others).map(Name::as_str)
    }

    /// The entry for `pt-BR` is that one, or else `pt`, or else any other Portuguese.
    #[inline]
    pub fn get(&self, language: Option<&str>) -> &T {
        language.filter(|_| !self.others.is_empty()).map_or(&self.fallback, |it| self.nearest(it))
    }

    fn nearest(&self, wanted: &str) -> &T {
        let fallback = self.fallback_language.iter().map(|language| (language, &self.fallback));
        let entries = fallback.chain(self.others.iter().map(|(language, value)| (language, value)));
        let related =
            entries.filter(|(language, _)| primary(language).eq_ignore_ascii_case(primary(wanted)));
        let exact = |language: &str| region(language).eq_ignore_ascii_case(region(wanted));
        let best = related.min_by_key(|(language, _)| (!exact(language), language.len()));
        best.map_or(&self.fallback, |(_, value)| value)
    }
}

/// The `pt` of `pt-BR`.
pub(crate) fn primary(language: &str) -> &str {
    language.split(['-', '_']).next().unwrap_or(language)
}

/// The `BR` of `pt-BR`, or an empty text.
pub(crate) fn region(language: &str) -> &str {
    language.rsplit_once(['-', '_']).map_or("", |(_, region)| region)
}
