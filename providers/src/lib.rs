//! Models, tools and stores for Turnwise.
