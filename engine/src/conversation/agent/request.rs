//! What a model is shown: its instructions, the history that was shared with it, its own tools' results and its fills.

use crate::{
    MASK, Name, Text,
    conversation::{Stepper, state::Thought},
    model::{Entry, Fill, ModelRequest, Purpose},
    project::{Brain, Exit, ExitKind, NodeKind, Tool, ToolKind, Variable},
    template::{Template, TemplateError},
};

/// Stands in for a message that had only media, since providers refuse an empty one.
const NO_TEXT: &str = "(a message with no text)";

impl<'a> Stepper<'a> {
    pub(super) fn request(&self, thought: &Thought) -> Result<ModelRequest, TemplateError> {
        let mut request = match thought {
            Thought::Agent => {
                let mut request = self.briefed(Purpose::Agent)?;
                let (project, brain) = (self.project(), self.brain());
                request.tools = brain
                    .into_iter()
                    .flat_map(|it| self.tools_of(it))
                    .map(|it| it.offer.clone())
                    .collect();
                request.exits = self.outcomes().map(|(_, exit)| exit.offer.clone()).collect();
                request.fills = brain
                    .iter()
                    .flat_map(|it| &it.fills)
                    .map(|id| self.fill(&project[*id], None))
                    .collect();
                request.routes = self.offered_routes();
                request
            }
            Thought::Fill(label) => {
                let exits = self.exits().iter();
                let exits = exits
                    .filter(|exit| exit.edge.label == *label)
                    .map(|exit| exit.offer.clone())
                    .collect();
                ModelRequest { exits, ..self.briefed(Purpose::Fill)? }
            }
            Thought::Route => {
                let purpose = if self.state.session.execution.is_some() {
                    Purpose::Route
                } else {
                    Purpose::Opening
                };
                ModelRequest { routes: self.offered_routes(), ..self.bare_request(purpose) }
            }
            Thought::Repair => {
                let fills = self.repairable_fills();
                let goal = fills.first().and_then(|fill| fill.question.clone());
                ModelRequest {
                    goal,
                    fills,
                    routes: self.offered_routes(),
                    ..self.bare_request(Purpose::Repair)
                }
            }
            Thought::Summary => self.bare_request(Purpose::Summary),
        };
        // A model has no clock, and would make up the date that "tomorrow" is.
        let ModelRequest { project, tools, exits, fills, instructions, .. } = &mut request;
        if project.has_dates && !(tools.is_empty() && exits.is_empty() && fills.is_empty()) {
            let today = project.zone.describe_today(self.now);
            *instructions = format!("{instructions}\n{today}").trim_start().into();
        }
        Ok(request)
    }

    pub(in crate::conversation) fn bare_request(&self, purpose: Purpose) -> ModelRequest {
        let agent = match (self.brain(), &self.state.session.execution) {
            (Some(brain), _) => brain.name.clone(),
            (None, Some(execution)) => execution.frame.address(),
            (None, None) => self.owner().name().into(),
        };
        ModelRequest {
            project: self.project().clone(),
            model: self.brain().and_then(|brain| brain.model.clone()),
            history: self.visible_history(&agent, purpose),
            agent,
            purpose,
            goal: None,
            instructions: Text::default(),
            summary: self.state.session.summary.clone().map(|summary| self.state.mask(summary)),
            tools: Vec::new(),
            exits: Vec::new(),
            fills: Vec::new(),
            routes: Vec::new(),
            page: None,
        }
    }

    fn briefed(&self, purpose: Purpose) -> Result<ModelRequest, TemplateError> {
        let mut request = self.bare_request(purpose);
        if let Some(brain) = self.brain() {
            let render = |template: &Option<Template>| {
                template.as_ref().map(|it| self.names().text(it)).transpose()
            };
            request.goal = render(&brain.goal)?;
            request.instructions = render(&brain.instructions)?.unwrap_or_default();
            let page = self.state.session.page.as_ref().filter(|_| brain.sees_page);
            request.page = page.map(|page| self.state.mask(page.text.clone()));
        }
        Ok(request)
    }

    /// The tools that an agent may use now.
    pub(in crate::conversation) fn tools_of(
        &self,
        brain: &'a Brain,
    ) -> impl Iterator<Item = &'a Tool> {
        let project = self.project();
        brain.tools.iter().map(move |id| &project[*id]).filter(|tool| self.is_available(tool))
    }

    pub(in crate::conversation) fn is_available(&self, tool: &Tool) -> bool {
        let flow = match &tool.kind {
            ToolKind::RouteToFlow(route) => Some(route.flow),
            ToolKind::RunFlow(run) => Some(run.flow),
            _ => None,
        };
        let flow_condition = flow.and_then(|flow| self.project()[flow].entrance.condition.as_ref());
        self.allows(tool.condition.as_ref()) && self.allows(flow_condition)
    }

    /// The outcomes that the current agent node may choose now, with their places in its list.
    pub(in crate::conversation) fn outcomes(
        &self,
    ) -> impl Iterator<Item = (usize, &'a Exit)> + use<'a> {
        let replied =
            self.state.session.execution.as_ref().is_some_and(|execution| execution.turns > 0);
        let exits = match self.place().map(|place| &place.node.kind) {
            Some(NodeKind::Agent(node)) if replied || !node.needs_reply => &node.exits[..],
            _ => &[],
        };
        exits.iter().enumerate().filter(|(_, exit)| matches!(exit.kind, ExitKind::Outcome))
    }

    pub(in crate::conversation) fn fill(
        &self,
        variable: &Variable,
        question: Option<Text>,
    ) -> Fill {
        let shown =
            |value| if variable.sensitive { MASK.into() } else { self.state.masked_value(value) };
        let value = self.state.variables.get(&variable.name).map(shown);
        Fill { name: variable.name.clone(), schema: variable.schema.json.clone(), value, question }
    }

    fn visible_history(&self, agent: &Name, purpose: Purpose) -> Vec<Entry> {
        let window = self.state.window;
        let start = if purpose == Purpose::Summary {
            window.from
        } else {
            self.history.model_start(window)
        };
        let from = start.max(self.state.session.shared_from);
        let is_visible = |entry: &&Entry| match entry {
            Entry::Said(..) | Entry::Start(_) => true,
            Entry::Note(note) => note.agent.as_ref().is_none_or(|only| only == agent),
            Entry::Tools(exchange) => exchange.agent == *agent && purpose != Purpose::Summary,
        };
        let entries = self
            .history
            .numbered(window)
            .filter(|(number, _)| *number >= from)
            .map(|(_, entry)| entry);
        let mut visible = Vec::with_capacity(window.len());
        visible.extend(entries.filter(is_visible).map(|entry| match entry {
            Entry::Said(role, text) if text.trim().is_empty() => {
                Entry::Said(*role, Text::new_static(NO_TEXT))
            }
            _ => entry.clone(),
        }));
        visible
    }
}
