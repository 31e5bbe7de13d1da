//! When a timer is due.

use serde_json::Value;

use super::{Parser, Scope, TemplateError, ValueTemplate, has_tags, time::Moment};
use crate::{Text, Time, format::Period, project::Zone};

/// A duration or a point in time, fixed or from an expression.
#[derive(Debug)]
pub struct Deadline(When);

#[derive(Debug)]
enum When {
    After(std::time::Duration),
    At(Time),
    Computed(ValueTemplate, Text),
}

impl Default for Deadline {
    fn default() -> Deadline {
        Deadline(When::After(std::time::Duration::ZERO))
    }
}

impl Deadline {
    pub(crate) fn parse(source: &str, parser: &mut Parser) -> Result<Deadline, String> {
        Ok(Deadline(match has_tags(source) {
            true => When::Computed(ValueTemplate::parse(&source.into(), parser)?, source.into()),
            false => When::read(source, parser.zone)?,
        }))
    }

    /// The moment that it names, counted from `now`.
    pub fn at(&self, scope: &dyn Scope, now: Time) -> Result<Time, TemplateError> {
        self.0.at(scope, now)
    }
}

impl When {
    fn read(text: &str, zone: &Zone) -> Result<When, String> {
        let after = text.parse().map(|Period(duration)| When::After(duration));
        after.or_else(|error| {
            Moment::parse(text, zone).map(|moment| When::At(moment.time())).ok_or(error)
        })
    }

    fn at(&self, scope: &dyn Scope, now: Time) -> Result<Time, TemplateError> {
        match self {
            When::After(duration) => Ok(now + *duration),
            When::At(time) => Ok(*time),
            When::Computed(template, source) => {
                let when = match template.render(scope)? {
                    Value::String(text) => When::read(&text, &template.1).ok(),
                    seconds => (seconds.as_f64())
                        .and_then(|seconds| {
                            std::time::Duration::try_from_secs_f64(seconds.max(0.0)).ok()
                        })
                        .map(When::After),
                };
                let neither =
                    || TemplateError(format!("`{source}` gives neither a duration nor a time"));
                when.ok_or_else(neither)?.at(scope, now)
            }
        }
    }
}
