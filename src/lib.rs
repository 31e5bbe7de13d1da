//! Turnwise runs customer conversations.
