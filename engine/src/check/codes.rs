//! What reading and compiling find. Until its errors are mended, there is no project to run.

use super::{Lint, Severity};

macro_rules! errors {
    ($($name:ident $code:literal { finds: $finds:literal, why: $why:literal, help: $help:literal, })+) => {
        $(pub(crate) const $name: Lint =
            Lint { code: $code, severity: Severity::Error, finds: $finds, why: $why, help: $help };)+

        pub(super) const ERRORS: &[&Lint] = &[$(&$name),+];
    };
}

errors! {
    UNREADABLE_FILE "unreadable-file" {
        finds: "A path that cannot be read, is not UTF-8, is too large or holds no project.",
        why: "Nothing could be checked.",
        help: "Name a YAML file, or a folder with at least one, saved as UTF-8.",
    }
    INVALID_YAML "invalid-yaml" {
        finds: "A file that is not well-formed YAML.",
        why: "Nothing in the file can be read until it parses.",
        help: "Indent with spaces, and quote a text that holds `: ` or begins with `{`, `[`, `*`, `&` or `!`.",
    }
    TOO_LARGE "too-large" {
        finds: "A file past the limit on size, nesting or alias expansion.",
        why: "Reading it could take all of the machine's memory.",
        help: "Split the file, flatten the data, or use fewer aliases.",
    }
    UNKNOWN_KEY "unknown-key" {
        finds: "A key that the format does not have at that place.",
        why: "It would have no effect.",
        help: "Correct its spelling or its indentation, or remove it.",
    }
    DUPLICATE_KEY "duplicate-key" {
        finds: "A key that is written twice, in one file or in two.",
        why: "One of the two would be lost.",
        help: "Rename or remove one of them.",
    }
    MISSING_KEY "missing-key" {
        finds: "A required key that is absent.",
        why: "There is no default for it.",
        help: "Add the key.",
    }
    INVALID_VALUE "invalid-value" {
        finds: "A value of the wrong type, or out of range.",
        why: "The engine cannot tell what was meant.",
        help: "Write a value of the kind that is expected.",
    }
    CONFLICTING_KEYS "conflicting-keys" {
        finds: "Two kinds in one node, tool or exit, or a key that this kind does not have.",
        why: "Only one of them could take effect.",
        help: "Remove one, or move it into a node of its own.",
    }
    DUPLICATE_NAME "duplicate-name" {
        finds: "An agent and a flow with one name, or a variable and a constant.",
        why: "They share a namespace, so a use of the name could mean either.",
        help: "Rename one of them.",
    }
    UNWIRED_EXIT "unwired-exit" {
        finds: "An exit, a `next`, an `else` or an agent node's `on_error` that leads nowhere.",
        why: "A conversation that came this way would be stuck.",
        help: "Name the node that comes next. To stop there, lead to a node with `end: {}`.",
    }
    UNKNOWN_NODE "unknown-node" {
        finds: "A `start` or a way out that names no node of its flow.",
        why: "A conversation that came this way would be stuck.",
        help: "Name a node of the same flow, or add the node.",
    }
    UNKNOWN_FLOW "unknown-flow" {
        finds: "A name that should be a flow's and is not.",
        why: "There is nothing to run.",
        help: "Name an entry of `flows`, or add the flow.",
    }
    UNKNOWN_AGENT "unknown-agent" {
        finds: "A transfer to something that is not an agent.",
        why: "Nobody would answer the customer.",
        help: "Name an entry of `agents`. To go on in another flow, use a `run` node.",
    }
    UNKNOWN_TOOL "unknown-tool" {
        finds: "A name that should be a tool's and is not.",
        why: "There is nothing to call.",
        help: "Name an entry of `tools`, or add the tool.",
    }
    UNKNOWN_MODEL "unknown-model" {
        finds: "A `model` or a `fallback` that `models` does not have.",
        why: "There is no server to ask.",
        help: "Name an entry of `models`, or add one. The server's own name for a model goes in that entry's `name`.",
    }
    UNKNOWN_VARIABLE "unknown-variable" {
        finds: "A name in a template, a condition, `into`, `set` or `fills` that nothing declares.",
        why: "It could never have a value.",
        help: "Declare it under `variables` or `constants`.",
    }
    INVALID_TEMPLATE "invalid-template" {
        finds: "A template or a condition that does not parse, or uses a filter that does not exist.",
        why: "It would fail each time that a conversation reached it.",
        help: "Write values as `{{ name }}` in a text, and with no braces after `if`.",
    }
    INVALID_SCHEMA "invalid-schema" {
        finds: "A JSON Schema that is not valid.",
        why: "No value could be checked against it.",
        help: "Write a JSON Schema, such as `{type: string}`.",
    }
    INVALID_PATTERN "invalid-pattern" {
        finds: "A `text` or `css` selector that does not parse, or is too large.",
        why: "It could never match.",
        help: "Put the pattern in single quotes. A `text` pattern cannot look around or refer back.",
    }
    INVALID_REQUEST "invalid-request" {
        finds: "An `http` tool with a bad method, URL or header, or one whose host a conversation could choose.",
        why: "The request would fail, or carry its secrets to a stranger.",
        help: "Begin the URL with `https://HOST/` or `{{ env.NAME }}/`, and put other values after that.",
    }
}

pub(crate) const NOT_A_TEMPLATE: Lint = Lint {
    code: "not-a-template",
    severity: Severity::Warning,
    finds: "`{name}` or `${name}` with a name that is in scope, or `$NAME` where `env` is.",
    why: "It is plain text, so it is sent as it stands and not replaced by the value.",
    help: "Write `{{ name }}`, `{{ args.name }}` or `{{ env.NAME }}`.",
};
