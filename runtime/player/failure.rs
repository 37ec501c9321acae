//! How a command fails.

use crate::render::RenderError;
use crate::source::{Faults, OpenError};

/// Why a command ends with a status other than 0.
#[derive(Debug)]
pub enum Failure {
    /// Status 1: the cart or a check failed.
    Cart(Faults),
    /// Status 1, and the command has printed why.
    Reported,
    /// Status 2: the call was wrong, or the machine cannot do it, as with no window or a file that cannot be written.
    Call(String),
    /// Ctrl-C ended it, after its files were finished.
    Interrupted,
}

impl Failure {
    /// What there is to say that has not been said.
    pub fn faults(&self) -> Option<Faults> {
        match self {
            Self::Reported | Self::Interrupted => None,
            Self::Cart(faults) => Some(faults.clone()),
            Self::Call(message) => Some(message.clone().into()),
        }
    }
}

impl From<Faults> for Failure {
    fn from(faults: Faults) -> Self {
        Self::Cart(faults)
    }
}

impl From<OpenError> for Failure {
    fn from(error: OpenError) -> Self {
        match error {
            OpenError::Missing(message) => Self::Call(message),
            OpenError::Broken(faults) => Self::Cart(faults),
        }
    }
}

/// A machine that cannot draw is no fault of the cart's.
impl From<RenderError> for Failure {
    fn from(error: RenderError) -> Self {
        Self::Call(error.0)
    }
}
