//! The gateway, over real sockets, against stand-ins on loopback.

mod api;
mod channels;
mod console;
mod delivery;
mod dialects;
mod editor;
mod events;
mod handover;
mod layout;
mod patches;
mod peers;
mod protocols;
mod rig;
mod stand_in;
mod web;
mod wires;
