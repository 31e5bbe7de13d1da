//! One configured model: its slots, its deadline and its retries.

use std::time::Duration;

use async_openai::Client;
use tokio::time::Instant;
use turnwise_actors::Preview;
use turnwise_engine::{
    format::Model as ModelSettings,
    model::{Decision, ModelError, ModelRequest, Prompt, Purpose, Unusable, Usage},
};

use super::{address::Address, attempt, fault::Fault, slots::Slots, transport, wire::Question};

const TIMEOUT: Duration = Duration::from_secs(60);
const RETRIES: u32 = 3;
const MAX_IN_FLIGHT: u32 = 16_384;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(8);
/// A customer is waiting: a server that asks for longer is given up, and the fallback asked.
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(20);

pub(super) struct Endpoint {
    pub settings: ModelSettings,
    client: Client<Address>,
    label: String,
    origin: String,
    slots: Slots,
}

impl Endpoint {
    pub fn new(settings: &ModelSettings, address: Address, http: reqwest::Client) -> Endpoint {
        let label = address.label();
        Endpoint {
            settings: settings.clone(),
            origin: format!("{label} {:?}", settings.api.unwrap_or_default()),
            label,
            client: transport::client(http, address),
            slots: Slots::new(settings.max_in_flight.unwrap_or(MAX_IN_FLIGHT) as usize),
        }
    }

    /// Adds the tokens of every attempt to `usage`, whatever came of it.
    pub async fn decide(
        &self,
        request: &ModelRequest,
        preview: &Preview,
        usage: &mut Usage,
    ) -> Result<Decision, ModelError> {
        tracing::Span::current()
            .record("gen_ai.request.model", self.client.config().model.as_str());
        let started = Instant::now();
        let call = async {
            let full = || {
                Fault::Lasting("too many calls are waiting for it; raise `max_in_flight`".into())
            };
            let _slot = self.slots.take().await.ok_or_else(full)?;
            self.persist(request, preview, usage, started).await
        };
        match tokio::time::timeout(self.timeout(), call).await {
            Ok(Ok(decision)) => Ok(decision),
            Ok(Err(Fault::Silence)) | Err(_) => Err(ModelError::Timeout),
            Ok(Err(fault)) => Err(ModelError::Failed(format!("{}: {fault}", self.label))),
        }
    }

    async fn persist(
        &self,
        request: &ModelRequest,
        preview: &Preview,
        usage: &mut Usage,
        started: Instant,
    ) -> Result<Decision, Fault> {
        let mut prompt = Prompt::new(request, self.settings.decide.unwrap_or_default());
        let stream = preview.is_wanted() && request.purpose == Purpose::Agent;
        let (mut retries, mut was_garbled) = (0, false);
        loop {
            let fault = match self.attempt(&prompt, stream.then_some(preview), usage).await {
                Ok(decision) => return Ok(decision),
                Err(fault) => fault,
            };
            let pause = match &fault {
                Fault::Overflow if prompt.shorten() => continue,
                _ if retries >= self.settings.retries.unwrap_or(RETRIES) => None,
                Fault::Passing { retry_after, .. } => pause(retries, *retry_after),
                Fault::Silence => Some(Duration::ZERO),
                // Once only: each try is paid for, and a model that garbles twice is likely to go on.
                Fault::Unusable(Unusable::Garbled) => {
                    (!std::mem::replace(&mut was_garbled, true)).then_some(Duration::ZERO)
                }
                Fault::Lasting(_) | Fault::Overflow | Fault::Unusable(_) => None,
            };
            let Some(pause) = pause.filter(|pause| started.elapsed() + *pause < self.timeout())
            else {
                return Err(fault);
            };
            tracing::debug!(model = self.label, %fault, ?pause, "asking the model again");
            metrics::counter!("turnwise_model_retries_total").increment(1);
            retries += 1;
            preview.reset();
            tokio::time::sleep(pause).await;
        }
    }

    async fn attempt(
        &self,
        prompt: &Prompt<'_>,
        preview: Option<&Preview>,
        usage: &mut Usage,
    ) -> Result<Decision, Fault> {
        let question = Question {
            prompt,
            settings: &self.settings,
            model: &self.client.config().model,
            origin: &self.origin,
            stream: preview.is_some(),
        };
        let completion = match preview {
            Some(preview) => {
                attempt::streamed(&self.client, question, preview, self.timeout() / 2).await?
            }
            None => attempt::whole(&self.client, question).await?,
        };
        usage.input_tokens = usage.input_tokens.saturating_add(completion.usage.input_tokens);
        usage.output_tokens = usage.output_tokens.saturating_add(completion.usage.output_tokens);
        Ok(prompt.read(completion)?)
    }

    fn timeout(&self) -> Duration {
        self.settings.timeout.map_or(TIMEOUT, |period| period.0)
    }
}

/// Jitter keeps the calls that failed together from coming back together.
fn pause(retries: u32, retry_after: Option<Duration>) -> Option<Duration> {
    let backoff = FIRST_PAUSE.saturating_mul(2u32.saturating_pow(retries)).min(LONGEST_PAUSE);
    let least = retry_after.unwrap_or(backoff / 2);
    (least <= LONGEST_RETRY_AFTER).then(|| least + backoff.mul_f64(fastrand::f64() / 2.0))
}
