//! The channels of one version of the project.

use std::{collections::HashMap, sync::Arc};

use serde::Deserialize;
use serde_json::Value;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use turnwise_engine::{
    Channel, Message, Name, Object, Project,
    format::{self, ChannelKind},
};

use super::{
    Connector, call,
    kinds::{Slack, StandardWebhook, Telegram, Twilio, WhatsApp},
    setup::{Setup, SetupError},
};
use crate::{Options, StartError, ids::customer_at, protocols::Door, web::Site};

/// What templates read as `customer.channel` in a conversation that is no channel's.
const API: &str = "api";
const SENDS_AT_ONCE: usize = 64;

#[derive(Default)]
pub struct Lineup {
    lines: HashMap<Name, Arc<Line>>,
    doors: Vec<Door>,
    sites: HashMap<Name, Arc<Site>>,
    announcer: Option<(Name, Arc<StandardWebhook>)>,
    retired: CancellationToken,
}

/// One channel, ready to receive and send.
pub struct Line {
    /// As the engine knows it, but for the customer.
    pub channel: Channel,
    pub connector: Arc<dyn Connector>,
    pub places: Semaphore,
    kind: Option<ChannelKind>,
}

impl Lineup {
    pub fn new(project: &Project, options: &Options) -> Result<Lineup, StartError> {
        let mut lineup = Lineup::default();
        let channels = &project.definition().channels;
        if !channels.is_empty() {
            let client = call::client()?;
            for (name, settings) in channels {
                let setup = Setup { settings, environment: &options.environment, client: &client };
                lineup
                    .connect(name, &setup)
                    .map_err(|error| StartError::Channel(name.clone(), error))?;
            }
        }
        for (name, connector) in &options.connectors {
            lineup
                .add(name, connector.clone(), None)
                .map_err(|error| StartError::Channel(name.clone(), error))?;
        }
        Ok(lineup)
    }

    fn connect(&mut self, name: &Name, setup: &Setup<'_>) -> Result<(), SetupError> {
        if setup.settings.announce && setup.settings.kind != ChannelKind::Webhook {
            return Err(SetupError::Announce);
        }
        let connector: Arc<dyn Connector> = match setup.settings.kind {
            ChannelKind::Telegram => Arc::new(Telegram::new(setup)?),
            ChannelKind::Whatsapp => Arc::new(WhatsApp::new(setup)?),
            ChannelKind::Twilio => Arc::new(Twilio::new(setup)?),
            ChannelKind::Slack => Arc::new(Slack::new(setup)?),
            ChannelKind::Webhook => {
                let webhook = Arc::new(StandardWebhook::new(setup)?);
                if setup.settings.announce
                    && let Some((other, _)) =
                        self.announcer.replace((name.clone(), webhook.clone()))
                {
                    return Err(SetupError::Twice("`announce`", other));
                }
                webhook
            }
            ChannelKind::Mcp | ChannelKind::A2a => return self.open(name, setup),
            ChannelKind::Web => {
                let site = Site::new(self.named(name, Some(setup.settings))?, setup.settings)?;
                self.sites.insert(name.clone(), Arc::new(site));
                return Ok(());
            }
        };
        self.add(name, connector, Some(setup.settings))
    }

    fn add(
        &mut self,
        name: &Name,
        connector: Arc<dyn Connector>,
        settings: Option<&format::Channel>,
    ) -> Result<(), SetupError> {
        let numbered_buttons = connector.layout(&[]).text_with_buttons.is_none();
        let channel = Channel { numbered_buttons, ..self.named(name, settings)? };
        let kind = settings.map(|settings| settings.kind);
        let line = Line { channel, connector, places: Semaphore::new(SENDS_AT_ONCE), kind };
        self.lines.insert(name.clone(), Arc::new(line));
        Ok(())
    }

    fn open(&mut self, name: &Name, setup: &Setup<'_>) -> Result<(), SetupError> {
        let (settings, secret) = (setup.settings, setup.secret()?);
        let is_twin =
            |door: &&Door| door.kind == settings.kind && door.secret.matches(secret.expose());
        if let Some(twin) = self.doors().find(is_twin) {
            return Err(SetupError::Twice("this secret", twin.channel.name.clone()));
        }
        let numbered_buttons = settings.kind == ChannelKind::A2a;
        let public_url =
            settings.public_url.is_some().then(|| setup.url("public_url", &settings.public_url));
        self.doors.push(Door {
            kind: settings.kind,
            channel: Channel { numbered_buttons, ..self.named(name, Some(settings))? },
            secret,
            description: settings
                .description
                .clone()
                .unwrap_or("A business's customer service.".into()),
            public_url: public_url.transpose()?,
        });
        Ok(())
    }

    /// A new channel as the engine knows it.
    fn named(
        &self,
        name: &Name,
        settings: Option<&format::Channel>,
    ) -> Result<Channel, SetupError> {
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
        if !is_plain || name.is_empty() || name == API || self.channel(name).is_some() {
            return Err(SetupError::Name);
        }
        Ok(Channel {
            name: name.clone(),
            deferred: settings.is_some_and(|settings| settings.deferred),
            mute_tool_flows: settings.is_some_and(|settings| settings.mute_tool_flows),
            ..Channel::default()
        })
    }

    fn channel(&self, name: &str) -> Option<&Channel> {
        let mut of_doors = self.doors().map(|door| &door.channel);
        self.line(name)
            .map(|line| &line.channel)
            .or_else(|| self.site(name).map(|site| &site.channel))
            .or_else(|| of_doors.find(|channel| channel.name == name))
    }

    pub fn site(&self, name: &str) -> Option<&Arc<Site>> {
        self.sites.get(name)
    }

    pub fn doors(&self) -> impl Iterator<Item = &Door> {
        self.doors.iter()
    }

    pub fn line(&self, name: &str) -> Option<&Arc<Line>> {
        self.lines.get(name)
    }

    pub fn lines(&self) -> impl Iterator<Item = &Arc<Line>> {
        self.lines.values()
    }

    /// The channel and the address that a conversation's id names.
    pub fn of<'a>(&self, conversation: &'a str) -> Option<(&Line, &'a str)> {
        let (name, address) = conversation.split_once(':')?;
        Some((self.line(name)?, address))
    }

    /// The customer of a conversation that the API writes to.
    pub fn customer(&self, conversation: &str) -> Channel {
        match conversation
            .split_once(':')
            .and_then(|(name, address)| Some((self.channel(name)?, address)))
        {
            Some((channel, address)) => customer_at(channel, address),
            None => Channel { name: Name::new_static(API), ..Channel::default() },
        }
    }

    pub fn announcer(&self) -> Option<(&Line, &StandardWebhook)> {
        let (name, webhook) = self.announcer.as_ref()?;
        Some((self.line(name)?, webhook))
    }

    /// Is cancelled when a reload replaces this lineup.
    pub fn retired(&self) -> CancellationToken {
        self.retired.clone()
    }

    pub fn retire(&self) {
        self.retired.cancel();
    }
}

impl Line {
    /// A message's `channel` holds the fields themselves, or holds them by kind of channel.
    pub fn own_form<'a>(&self, message: &'a Message) -> Option<&'a Object> {
        let form = message.channel.as_deref()?.as_object()?;
        let kind_of = |key: &str| ChannelKind::deserialize(&Value::from(key)).ok();
        let by_kind = form.iter().find(|(key, _)| self.kind.is_some() && kind_of(key) == self.kind);
        match by_kind {
            Some((_, fields)) => fields.as_object(),
            None => form.keys().all(|key| kind_of(key).is_none()).then_some(form),
        }
    }
}
