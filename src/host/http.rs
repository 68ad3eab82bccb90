//! HTTP requests that can be interrupted.

use std::error::Error;
use std::io::Read;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::Duration;
use std::{iter, thread};

use super::{Cancelled, Stage};

/// How long a server may stay silent.
const PATIENCE: Duration = Duration::from_secs(60);
/// How often a wait looks for a cancellation.
const POLL: Duration = Duration::from_millis(50);

/// A download did not finish.
#[derive(Debug, thiserror::Error)]
pub enum HttpError {
    /// The server or the network failed.
    #[error("cannot download {url}: {cause}")]
    Failed {
        /// What was asked for.
        url: String,
        /// What went wrong.
        cause: String,
    },
    /// The user stopped it.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

type Failure = Box<dyn Error + Send + Sync>;

/// The body at `url`, which may be at most `limit` bytes. Each byte advances `stage`.
pub fn download(url: &str, limit: u64, stage: &Stage) -> Result<Vec<u8>, HttpError> {
    let failed = |cause: String| HttpError::Failed {
        url: url.to_owned(),
        cause,
    };
    // A blocking request cannot be stopped, so it runs on a thread that we can walk away from.
    let (sender, chunks) = mpsc::sync_channel(1);
    let address = url.to_owned();
    thread::spawn(move || {
        if let Err(failure) = stream(&address, &sender) {
            sender.send(Err(failure)).ok();
        }
    });

    let mut body = Vec::new();
    loop {
        match chunks.recv_timeout(POLL) {
            Ok(Ok(chunk)) if (body.len() + chunk.len()) as u64 > limit => {
                return Err(failed(format!("it is larger than {limit} bytes")));
            }
            Ok(Ok(chunk)) => {
                stage.advance(chunk.len())?;
                body.extend(chunk);
            }
            Ok(Err(failure)) => return Err(failed(root_cause(&*failure))),
            Err(RecvTimeoutError::Timeout) => stage.advance(0)?,
            Err(RecvTimeoutError::Disconnected) => return Ok(body),
        }
    }
}

fn stream(url: &str, sender: &SyncSender<Result<Vec<u8>, Failure>>) -> Result<(), Failure> {
    let client = reqwest::blocking::Client::builder()
        .user_agent(concat!("sillage/", env!("CARGO_PKG_VERSION")))
        .timeout(PATIENCE)
        .build()?;
    let mut response = client.get(url).send()?;
    if !response.status().is_success() {
        return Err(format!("the server answered {}", response.status()).into());
    }
    let mut buffer = vec![0; 1 << 16];
    loop {
        let length = response.read(&mut buffer)?;
        if length == 0 || sender.send(Ok(buffer[..length].to_vec())).is_err() {
            return Ok(());
        }
    }
}

/// The innermost error, which is the one that says what happened.
fn root_cause(error: &(dyn Error + 'static)) -> String {
    let causes = iter::successors(Some(error), |&error| error.source());
    causes.last().unwrap_or(error).to_string()
}
