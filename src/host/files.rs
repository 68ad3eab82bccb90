//! Reading files, and writing them whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// A file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {}: {source}", path.display())]
pub struct FileError {
    action: &'static str,
    path: PathBuf,
    source: io::Error,
}

impl FileError {
    /// Wraps the errors of doing `action`, such as "read", to `path`.
    pub fn of(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self {
            action,
            path: path.to_owned(),
            source,
        }
    }
}

/// The path with the home folder in place of a leading `~`, as a shell would have it.
pub fn expanded(path: &Path) -> PathBuf {
    let below = path.strip_prefix("~").ok().zip(std::env::home_dir());
    below.map_or_else(|| path.to_owned(), |(below, home)| home.join(below))
}

/// The bytes of a file.
pub fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    fs::read(expanded(path)).map_err(FileError::of("read", path))
}

/// The text of a UTF-8 file, or of standard input if the path is `-`.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    if path == Path::new("-") {
        io::read_to_string(io::stdin()).map_err(FileError::of("read", "standard input".as_ref()))
    } else {
        fs::read_to_string(expanded(path)).map_err(FileError::of("read", path))
    }
}

/// Writes `bytes` to `path`, making its folder if need be. A failure leaves the old file as it was.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    replace(&expanded(path), bytes).map_err(FileError::of("write", path))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Through a link, so that the link stays one.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let old = fs::metadata(&path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("it is not a regular file"));
    }
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // `File::create_new` gives the user's usual permissions, where a temporary file's are private.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_replaces_the_file_and_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/result.txt");
        write(&path, b"first").unwrap();
        write(&path, b"second").unwrap();
        assert_eq!(read(&path).unwrap(), b"second");
        assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    }

    #[test]
    fn a_folder_is_not_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let error = write(folder.path(), b"x").unwrap_err().to_string();
        assert!(error.ends_with("it is not a regular file"), "{error}");
    }
}
