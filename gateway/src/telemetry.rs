//! Logs, metrics and traces.
//!
//! Only Turnwise's own events and spans are let through, whatever the level. Libraries log URLs and bodies, and those
//! hold tokens and customers' text.

use std::time::Duration;

use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use opentelemetry::trace::TracerProvider;
use opentelemetry_sdk::{Resource, trace::SdkTracerProvider};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::{Layer, filter::filter_fn, layer::SubscriberExt};

const SECONDS: [f64; 14] =
    [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 15.0, 60.0];

/// The process's logs, metrics and traces. Dropping it sends the spans that are left.
pub struct Telemetry {
    metrics: Metrics,
    traces: Option<SdkTracerProvider>,
}

/// The process's metrics.
#[derive(Clone)]
pub struct Metrics(PrometheusHandle);

/// Why telemetry did not start.
#[derive(Debug, thiserror::Error)]
pub enum TelemetryError {
    /// The process has a metrics recorder already.
    #[error("metrics cannot start: {0}")]
    Metrics(#[from] metrics_exporter_prometheus::BuildError),
    /// The process has a `tracing` subscriber already.
    #[error("logs cannot start: {0}")]
    Logs(#[from] tracing::subscriber::SetGlobalDefaultError),
    /// The exporter's settings are wrong.
    #[error("traces cannot start; check the OTEL_EXPORTER_OTLP_* variables: {0}")]
    Traces(#[from] opentelemetry_otlp::ExporterBuildError),
}

impl Telemetry {
    /// Logs to standard error as JSON lines, records metrics, and exports traces if an OTLP endpoint is set in
    /// OpenTelemetry's usual variables. Call it once, outside any async runtime.
    pub fn install(level: LevelFilter) -> Result<Telemetry, TelemetryError> {
        let traces = exporter()?;
        let logs = tracing_subscriber::fmt::layer()
            .json()
            .flatten_event(true)
            .with_writer(std::io::stderr);
        // With no exporter nothing wants spans, and then they cost nothing.
        let logs = logs.with_filter(filter_fn(move |site| site.is_event() && is_ours(site, level)));
        let spans = traces.as_ref().map(|traces| {
            let layer = tracing_opentelemetry::layer().with_tracer(traces.tracer("turnwise"));
            let layer =
                layer.with_location(false).with_threads(false).with_tracked_inactivity(false);
            layer.with_filter(filter_fn(|site| is_ours(site, LevelFilter::INFO))).boxed()
        });
        let layers = Vec::from_iter(spans.into_iter().chain([logs.boxed()]));
        tracing::subscriber::set_global_default(tracing_subscriber::registry().with(layers))?;
        // A panic's message can quote the text that caused it.
        std::panic::set_hook(Box::new(|panic| {
            tracing::error!(at = panic.location().map(tracing::field::display), "panicked");
        }));

        let recorder = PrometheusBuilder::new().set_buckets(&SECONDS)?.install_recorder()?;
        let metrics = Metrics(recorder.clone());
        // Samples pile up until they are sorted into buckets.
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(Duration::from_secs(5));
                recorder.run_upkeep();
            }
        });
        Ok(Telemetry { metrics, traces })
    }

    /// What to give to [`crate::Options::metrics`].
    pub fn metrics(&self) -> Metrics {
        self.metrics.clone()
    }
}

impl Metrics {
    /// In Prometheus's text format.
    pub fn render(&self) -> String {
        self.0.render()
    }
}

impl Drop for Telemetry {
    fn drop(&mut self) {
        if self.traces.as_ref().is_some_and(|traces| traces.shutdown().is_err()) {
            tracing::warn!("the last spans did not reach the OTLP endpoint");
        }
    }
}

fn is_ours(site: &tracing::Metadata<'_>, level: LevelFilter) -> bool {
    site.target().starts_with("turnwise") && *site.level() <= level
}

fn exporter() -> Result<Option<SdkTracerProvider>, TelemetryError> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if !is_set("OTEL_EXPORTER_OTLP_ENDPOINT") && !is_set("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT") {
        return Ok(None);
    }
    let mut resource = Resource::builder();
    if !is_set("OTEL_SERVICE_NAME") {
        resource = resource.with_service_name("turnwise");
    }
    let exporter = opentelemetry_otlp::SpanExporter::builder().with_http().build()?;
    Ok(Some(
        SdkTracerProvider::builder()
            .with_resource(resource.build())
            .with_batch_exporter(exporter)
            .build(),
    ))
}
