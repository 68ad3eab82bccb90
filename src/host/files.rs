//! Reading files, and writing them whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use itertools::Either;
use tempfile::NamedTempFile;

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

/// A file to read from.
pub fn open(path: &Path) -> Result<fs::File, FileError> {
    fs::File::open(expanded(path)).map_err(FileError::of("read", path))
}

/// Fails if `output` is the regular file `input` under any name. An input of `-` is standard input.
pub fn refuse_to_overwrite(input: &Path, output: &Path) -> Result<(), FileError> {
    let identity = |path: &Path| {
        fs::metadata(expanded(path))
            .ok()
            .filter(fs::Metadata::is_file)
            .map(|file| (file.dev(), file.ino()))
    };
    let input = identity(if input == Path::new("-") {
        "/dev/stdin".as_ref()
    } else {
        input
    });
    if input.is_some() && input == identity(output) {
        return Err(FileError::of("write", output)(io::Error::other(
            "it is also the input; name another file",
        )));
    }
    Ok(())
}

/// Writes `bytes` to `path`, making its folder if need be. A failure leaves the old file as it was.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let mut draft = Draft::new(path)?;
    draft
        .write_all(bytes)
        .map_err(FileError::of("write", path))?;
    draft.persist()
}

/// The new content of a file, which takes the file's place whole or not at all. It is gzipped if the
/// name ends in `.gz`.
pub struct Draft {
    path: PathBuf,
    target: PathBuf,
    file: Either<NamedTempFile, GzEncoder<NamedTempFile>>,
}

impl Draft {
    /// Starts one beside `path`, making its folder if need be.
    pub fn new(path: &Path) -> Result<Self, FileError> {
        Self::start(path).map_err(FileError::of("write", path))
    }

    fn start(path: &Path) -> io::Result<Self> {
        // Through a link, so that the link stays one.
        let target =
            fs::canonicalize(expanded(path)).or_else(|_| std::path::absolute(expanded(path)))?;
        let old = fs::metadata(&target).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        let folder = target.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // `File::create_new` gives the user's usual permissions, where a temporary file's are private.
        let file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        if let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
        }
        let gzipped = path
            .extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("gz"));
        let file = if gzipped {
            Either::Right(GzEncoder::new(file, Compression::fast()))
        } else {
            Either::Left(file)
        };
        Ok(Self {
            path: path.to_owned(),
            target,
            file,
        })
    }

    /// The file that it is for.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Puts it in the file's place.
    pub fn persist(self) -> Result<(), FileError> {
        let done = self.file.either(Ok, GzEncoder::finish).and_then(|file| {
            file.as_file().sync_all()?;
            Ok(file.persist(&self.target)?)
        });
        done.map(drop).map_err(FileError::of("write", &self.path))
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file
            .as_mut()
            .either(|file| file.write(bytes), |file| file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.as_mut().either(Write::flush, Write::flush)
    }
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
