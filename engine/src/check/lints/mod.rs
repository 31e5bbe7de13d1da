//! The lints: one a file. They read the definition, so they also run on a project that does not compile.

use super::{
    Findings, Lint, Path, Severity,
    subject::{FlowAt, NodeAt, Subject, reach},
    wording::{self, description},
};
use crate::{
    Name,
    format::{Definition, Exit, Flow, Kind},
    outline::{Sort, Wire},
};

mod agent_only_tool;
mod button_does_not_fit;
mod description_names_destination;
mod duplicate_outcome;
mod duplicate_response_exit;
mod duplicate_transition;
mod endless_loop;
mod exits_as_values;
mod failure_looks_like_success;
mod incomplete_channel;
mod misplaced_way_out;
mod missing_description;
mod missing_result;
mod next_on_agent;
mod no_exits;
mod no_failure_path;
mod no_start_message;
mod no_unhappy_path;
mod not_in_tool_flow;
mod outcome_not_in_instructions;
mod overlapping_descriptions;
mod reserved_name;
mod result_outside_tool_flow;
mod retry_loops_back;
mod routing_in_instructions;
mod secret_in_project;
mod single_outcome;
mod start_is_end;
mod too_many_outcomes;
mod tool_not_attached;
mod transfer_not_last;
mod unreachable_node;
mod value_does_not_fit;
mod wait_can_be_lost;
mod wrong_arguments;
mod wrong_flow_kind;

type Check = fn(&Subject, &mut Findings);

pub(super) const ALL: &[(&Lint, Check)] = &[
    (&agent_only_tool::LINT, agent_only_tool::check),
    (&button_does_not_fit::LINT, button_does_not_fit::check),
    (&description_names_destination::LINT, description_names_destination::check),
    (&duplicate_outcome::LINT, duplicate_outcome::check),
    (&duplicate_response_exit::LINT, duplicate_response_exit::check),
    (&duplicate_transition::LINT, duplicate_transition::check),
    (&endless_loop::LINT, endless_loop::check),
    (&exits_as_values::LINT, exits_as_values::check),
    (&failure_looks_like_success::LINT, failure_looks_like_success::check),
    (&incomplete_channel::LINT, incomplete_channel::check),
    (&misplaced_way_out::LINT, misplaced_way_out::check),
    (&missing_description::LINT, missing_description::check),
    (&missing_result::LINT, missing_result::check),
    (&next_on_agent::LINT, next_on_agent::check),
    (&no_exits::LINT, no_exits::check),
    (&no_failure_path::LINT, no_failure_path::check),
    (&no_start_message::LINT, no_start_message::check),
    (&no_unhappy_path::LINT, no_unhappy_path::check),
    (&not_in_tool_flow::LINT, not_in_tool_flow::check),
    (&outcome_not_in_instructions::LINT, outcome_not_in_instructions::check),
    (&overlapping_descriptions::LINT, overlapping_descriptions::check),
    (&reserved_name::LINT, reserved_name::check),
    (&result_outside_tool_flow::LINT, result_outside_tool_flow::check),
    (&retry_loops_back::LINT, retry_loops_back::check),
    (&routing_in_instructions::LINT, routing_in_instructions::check),
    (&secret_in_project::LINT, secret_in_project::check),
    (&single_outcome::LINT, single_outcome::check),
    (&start_is_end::LINT, start_is_end::check),
    (&too_many_outcomes::LINT, too_many_outcomes::check),
    (&tool_not_attached::LINT, tool_not_attached::check),
    (&transfer_not_last::LINT, transfer_not_last::check),
    (&unreachable_node::LINT, unreachable_node::check),
    (&value_does_not_fit::LINT, value_does_not_fit::check),
    (&wait_can_be_lost::LINT, wait_can_be_lost::check),
    (&wrong_arguments::LINT, wrong_arguments::check),
    (&wrong_flow_kind::LINT, wrong_flow_kind::check),
];
