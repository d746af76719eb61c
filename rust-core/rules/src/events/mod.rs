//! Subscriptions to events, their removal, and static state.

mod ending;
mod event_never_unsubscribed;
mod ineffective_unsubscribe;
mod lasting_state;
mod mistakes;
mod outliving;
mod registration;
mod static_state_never_reset;
mod subscriber;
mod subscription_every_frame;
mod subscription_piles_up;
mod unbalanced_event_subscription;
mod wiring;

use crate::Rule;

pub(crate) const RULES: &[&Rule] = &[
    &event_never_unsubscribed::RULE,
    &ineffective_unsubscribe::RULE,
    &unbalanced_event_subscription::RULE,
    &static_state_never_reset::RULE,
    &subscription_every_frame::RULE,
    &subscription_piles_up::RULE,
];
