//! The ways in which a job can end without a result.

/// Why there is no result. Each message names the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file cannot be read or written.
    #[error(transparent)]
    File(#[from] bitplan_formats::Error),
    /// The options make no sense, together or for this input.
    #[error("{0}")]
    Usage(String),
    /// It is proved that no plan or layout can meet the options, or a checked one has a fault.
    #[error("{0}")]
    Infeasible(String),
    /// The budget ran out with neither a result nor a proof that none exists.
    #[error("{0}")]
    Stopped(String),
    /// The checker rejected what the solver found, so it is withheld. This is a bug in bitplan.
    #[error("the result failed its check, which is a bug in bitplan: {0}")]
    Internal(String),
}

impl Error {
    /// The status that the command exits with.
    pub fn exit_status(&self) -> u8 {
        match self {
            Error::Infeasible(_) => 1,
            Error::File(_) | Error::Usage(_) => 2,
            Error::Stopped(_) | Error::Internal(_) => 3,
        }
    }
}
