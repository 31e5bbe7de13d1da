//! Where secrets and addresses come from.

use std::sync::Arc;

/// The environment variables that models, tools and channels read. The default is the process's own.
///
/// An embedder that keeps its secrets elsewhere collects one from pairs, or gives a function.
#[derive(Clone)]
pub struct Environment(Arc<Lookup>);

type Lookup = dyn Fn(&str) -> Option<String> + Send + Sync;

impl Environment {
    /// Asks `lookup` for each variable.
    pub fn new(lookup: impl Fn(&str) -> Option<String> + Send + Sync + 'static) -> Environment {
        Environment(Arc::new(lookup))
    }

    /// A variable's value, without the line end that a secrets file leaves on it. A blank one is unset.
    pub fn get(&self, name: &str) -> Option<String> {
        self.0(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
    }
}

impl Default for Environment {
    fn default() -> Environment {
        Environment::new(|name| std::env::var(name).ok())
    }
}

impl<K: Into<String>, V: Into<String>> FromIterator<(K, V)> for Environment {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Environment {
        let pairs = pairs.into_iter().map(|(name, value)| (name.into(), value.into()));
        let variables: std::collections::HashMap<String, String> = pairs.collect();
        Environment::new(move |name| variables.get(name).cloned())
    }
}
