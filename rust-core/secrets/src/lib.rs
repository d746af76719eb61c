//! Recognises credentials in text, and masks them.
//!
//! One [`scan`] serves the rules and the masks, so whatever is reported is also masked.

mod context;
mod mask;
mod names;
mod scan;
mod values;

pub use mask::{MASK, mask_secrets, mask_secrets_of, masked};
pub use names::{is_named_secret, names_a_public_key};
pub use scan::{Clue, Secret, scan};
pub use values::url_credential;
