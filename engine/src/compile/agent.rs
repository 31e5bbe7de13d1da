//! Compiles agents, and what they share with agent nodes and flows.

use super::Compiler;
use crate::{
    Name, Text,
    check::{Path, codes::INVALID_VALUE},
    format::{self, AgentStep, Trigger},
    project::{Agent, Brain, Entrance},
};

impl Compiler<'_> {
    pub(super) fn agent(&mut self, name: &Name, agent: &format::Agent, path: &Path) -> Agent {
        if agent.trigger.as_ref().and_then(Trigger::event).is_some() {
            self.findings
                .add(&INVALID_VALUE, path.key("trigger"), "an event can start only a flow")
                .help("Let the event start a flow that ends in a `transfer` to this agent.");
        }
        let step = AgentStep {
            instructions: agent.instructions.clone(),
            tools: agent.tools.clone(),
            fills: agent.fills.clone(),
            model: agent.model.clone(),
            max_steps: agent.max_steps,
            ..AgentStep::new()
        };
        Agent {
            entrance: self.entrance(
                name,
                agent.trigger.as_ref(),
                &agent.examples,
                &agent.condition,
                path,
            ),
            brain: self.brain(name.clone(), &step, path),
        }
    }

    pub(super) fn entrance(
        &mut self,
        name: &Name,
        trigger: Option<&Trigger>,
        examples: &[String],
        condition: &Option<String>,
        path: &Path,
    ) -> Entrance {
        Entrance {
            name: name.clone(),
            trigger: trigger.and_then(Trigger::text).map(|text| text.trim().into()),
            event: trigger.and_then(Trigger::event).cloned(),
            examples: examples.iter().map(Text::from).collect(),
            condition: condition.as_ref().map(|source| self.condition(source, path)),
        }
    }

    pub(super) fn brain(&mut self, name: Name, step: &AgentStep, path: &Path) -> Brain {
        // A tool can come both by its own name and with its MCP server.
        let mut seen = foldhash::HashSet::default();
        Brain {
            name,
            goal: self.optional_template(&step.goal, path, "goal"),
            instructions: self.optional_template(&step.instructions, path, "instructions"),
            tools: distinct(&step.tools)
                .flat_map(|(at, tool)| self.tool_ids(tool, path.key("tools").index(at)))
                .filter(|tool| seen.insert(tool.0))
                .collect(),
            fills: distinct(&step.fills)
                .map(|(at, fill)| self.variable_id(fill, path.key("fills").index(at)))
                .collect(),
            model: self.model(step.model.as_ref(), path.key("model")),
            max_steps: step.max_steps.unwrap_or(self.limits.max_steps),
            sees_page: step.sees_page,
        }
    }
}

/// Each name at its first position. A model's server refuses a tool that is offered twice.
fn distinct(names: &[Name]) -> impl Iterator<Item = (usize, &Name)> {
    let mut seen = foldhash::HashSet::default();
    names.iter().enumerate().filter(move |(_, name)| seen.insert(*name))
}
