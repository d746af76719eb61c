//! Recognises credentials in text, and masks them.

mod credentials;
mod mask;

pub use credentials::{
    certain_credential, has_password_for_a_server, is_named_secret, url_credential,
};
pub use mask::{MASK, mask_secrets, secret_spans};
