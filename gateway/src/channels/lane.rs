//! What goes into the outbox.

use std::sync::Arc;

use turnwise_actors::{OutboxPolicy, store::Lane};
use turnwise_engine::{Approver, Fact, Name, Project, format::ChannelKind};

/// Queues the replies of the conversations on the project's channels and on `own_channels`, and announcements. A
/// runtime that shares a store with a gateway needs it too, since it may fire the timers of that gateway's customers.
pub fn outbox_policy(own_channels: Vec<Name>) -> OutboxPolicy {
    Arc::new(move |project: &Project, conversation: &str, fact: &Fact| {
        let channels = &project.definition().channels;
        let announce =
            || channels.values().any(|channel| channel.announce).then_some(Lane::Business);
        match fact {
            Fact::Message(_) => {
                let (name, _) = conversation.split_once(':')?;
                let is_pushed = match channels.get(name).map(|channel| channel.kind) {
                    Some(kind) => {
                        !matches!(kind, ChannelKind::Web | ChannelKind::Mcp | ChannelKind::A2a)
                    }
                    None => own_channels.iter().any(|own| own == name),
                };
                is_pushed.then_some(Lane::Customer)
            }
            Fact::HandoverRequested(_) => announce(),
            Fact::GateOpened(gate) if gate.by == Approver::Operator => announce(),
            _ => None,
        }
    })
}
