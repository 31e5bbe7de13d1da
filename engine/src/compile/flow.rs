//! Compiles flows, and the edges between their nodes.

use super::Compiler;
use crate::{
    Name,
    check::{
        Path,
        codes::{CONFLICTING_KEYS, UNWIRED_EXIT},
    },
    format::{self, Gate, Way},
    outline::Wire,
    project::{Confirmation, Edge, Flow, Interruption, NodeId},
};

/// A flow, or a node within it: where ways out begin.
pub(super) struct Site<'a> {
    pub flow_name: Name,
    pub flow: &'a format::Flow,
    pub name: Name,
    pub path: Path,
}

impl<'a> Compiler<'a> {
    pub(super) fn flow(&mut self, name: &Name, flow: &'a format::Flow, path: &Path) -> Flow {
        let site =
            |own: &Name, path| Site { flow_name: name.clone(), flow, name: own.clone(), path };
        let (whole, nodes) = (site(name, path.clone()), path.key("nodes"));
        Flow {
            entrance: self.entrance(
                name,
                flow.trigger.as_ref(),
                &flow.examples,
                &flow.condition,
                path,
            ),
            is_tool_flow: flow.is_tool_flow(),
            start: self.node_id(flow, &flow.start, path.key("start")),
            nodes: (flow.nodes.iter())
                .map(|(name, node)| (name.clone(), self.node(node, &site(name, nodes.key(name)))))
                .collect(),
            interruption: match flow.interruption {
                None | Some(format::Interruption::Stop) => Interruption::Stop,
                Some(format::Interruption::Never) => Interruption::Never,
                Some(format::Interruption::Resume) => Interruption::Resume,
            },
            repair: flow.repair.or(self.definition.repair).unwrap_or(false),
            on_error: self.optional_edge("on_error", &flow.on_error, &whole),
            on_cancel: self.optional_edge("on_cancel", &flow.on_cancel, &whole),
            on_human: self.optional_edge("on_human", &flow.on_human, &whole),
        }
    }

    pub(super) fn required_edge(
        &mut self,
        key: &'static str,
        way: &Option<Way>,
        site: &Site,
    ) -> Edge {
        self.edge(&Wire::keyed(key, way.as_ref()), site)
    }

    pub(super) fn optional_edge(
        &mut self,
        key: &'static str,
        way: &Option<Way>,
        site: &Site,
    ) -> Option<Edge> {
        way.is_some().then(|| self.required_edge(key, way, site))
    }

    pub(super) fn edge(&mut self, wire: &Wire, site: &Site) -> Edge {
        let path = || site.path.join(&wire.path);
        let to = match wire.target() {
            Some(name) if let Some(index) = site.flow.nodes.get_index_of(name) => NodeId(index),
            Some(name) => self.node_id(site.flow, name, path().key("to")),
            None => {
                let message = match wire.path.0.len() {
                    1 => format!("`{}` has no `{}` to go on to", site.name, wire.label),
                    _ => format!("this way out of `{}` has no `to`", site.name),
                };
                self.findings.add(&UNWIRED_EXIT, path(), message).on_key();
                NodeId(0)
            }
        };
        let confirmation = wire.gate().map(|gate| {
            let on_decline = wire.declined().map(|declined| {
                if declined.gate().is_some() {
                    let message = "`on_decline` cannot require a confirmation of its own";
                    self.findings.add(&CONFLICTING_KEYS, site.path.join(&declined.path), message);
                }
                self.edge(&declined, site)
            });
            Box::new(Confirmation { on_decline, ..self.confirmation(gate, &path()) })
        });
        Edge { label: wire.label.clone(), to, confirmation }
    }

    /// The `require_confirmation` of what is at `parent`, without its `on_decline`.
    pub(super) fn confirmation(&mut self, gate: &Gate, parent: &Path) -> Confirmation {
        let path = parent.key("require_confirmation");
        Confirmation {
            by: gate.by.unwrap_or_default(),
            text: self.optional_message(&gate.text, &path, "text"),
            timeout: self.deadline(&gate.timeout, &path, "timeout"),
            on_decline: None,
        }
    }
}
