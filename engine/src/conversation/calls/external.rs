//! Calls that run outside the engine. None runs twice unless its tool is idempotent.

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::conclusion::as_text;
use crate::{
    Effect, Text, Token,
    conversation::{Stepper, state::CallState},
    project::{Tool, ToolId},
    tool::{FailureKind, ToolError, ToolRequest},
};

/// Attempts at an idempotent call whose outcome stays unknown.
const MAX_ATTEMPTS: u32 = 3;

pub(in crate::conversation) fn outcome_unknown(cause: &str) -> ToolError {
    ToolError::new(
        FailureKind::Unknown,
        format!("outcome unknown: {cause}. It may or may not have taken effect"),
    )
}

impl Stepper<'_> {
    pub(super) fn start_external(&mut self, index: usize, tool: &Tool) {
        let token = self.state.next_token();
        let parent = self.state.key_prefix.as_deref().unwrap_or_default();
        let digest = Sha256::digest(format!("{}/{parent}/{token}/{}", self.state.created, self.id));
        self.record_start(index);
        if !tool.idempotent {
            self.seal_answers();
        }
        self.attempt(index, hex::encode(&digest[..16]).into(), 1);
    }

    fn attempt(&mut self, index: usize, key: Text, attempts: u32) {
        let (project, token, context) =
            (self.project(), self.state.next_token(), self.tool_context());
        let conversation = self.id.clone();
        let call = self.call_mut(index);
        let id = ToolId(
            project
                .tools
                .get_index_of(&call.tool)
                .expect("a batch runs on the version that validated it"),
        );
        let args = call.args.clone();
        let request = ToolRequest {
            project: project.clone(),
            id,
            conversation,
            args,
            idempotency_key: key.clone(),
            context,
        };
        call.state = CallState::Running { token, key, attempts };
        self.step.effects.push(Effect::CallTool(token, Box::new(request)));
    }

    pub(in crate::conversation) fn tool_answered(
        &mut self,
        token: Token,
        result: Result<Value, ToolError>,
    ) {
        if let Some(index) = self.state.session.batch().and_then(|batch| batch.position(token)) {
            self.state.turn();
            self.attempt_ended(index, result, 1);
            self.advance_calls();
        } else if let Some(index) = self.state.unwatched.iter().position(|call| call.token == token)
        {
            let call = self.state.unwatched.remove(index);
            if call.agent.is_some() {
                let text = as_text(&result, self.state, self.project().limits.transfer_bytes);
                self.note(
                    call.agent,
                    &format!("The interrupted call of `{}` has ended: {text}", call.tool),
                );
            }
            self.record_finish(call.tool, &result);
        }
    }

    /// The process died during the call. That is no fault of the tool's, so it uses up no attempt.
    pub(in crate::conversation) fn call_was_lost(&mut self, index: usize) {
        let lost = ToolError::new(FailureKind::Unknown, "the process stopped during the call");
        self.attempt_ended(index, Err(lost), 0);
    }

    fn attempt_ended(&mut self, index: usize, result: Result<Value, ToolError>, spent: u32) {
        let tools = &self.project().tools;
        let call = self.call_mut(index);
        let CallState::Running { key, attempts, .. } = call.state.clone() else { return };
        let idempotent = tools.get(&call.tool).is_some_and(|tool| tool.idempotent);
        match result {
            Err(error)
                if error.status.is_none()
                    && matches!(error.kind, FailureKind::Timeout | FailureKind::Unknown) =>
            {
                if !idempotent {
                    self.finish_call(index, Err(outcome_unknown(&error.message)));
                } else if attempts + spent <= MAX_ATTEMPTS {
                    self.attempt(index, key, attempts + spent);
                } else {
                    self.finish_call(index, Err(error));
                }
            }
            result => self.finish_call(index, result),
        }
    }
}
