//! Output files: written whole or not at all, and never over an input.
//!
//! The content goes to a temporary file beside the target, which then takes the target's name in
//! one step. A full disk or a kill thus leaves an earlier file as it was.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use tempfile::{Builder, NamedTempFile};

use crate::Error;

/// As much as a pipe holds.
const BUFFER_BYTES: usize = 1 << 16;

/// What writers write to.
pub(crate) type Buffer<'a> = BufWriter<&'a mut dyn Write>;

/// Checks that `path` can be written and is none of the `inputs`, so that no solving is wasted.
pub fn check_target(path: &Path, inputs: &[PathBuf]) -> Result<(), Error> {
    stage(path, inputs).map(drop)
}

/// The format that a path's extension names.
pub(crate) fn format_of<Format: FromStr<Err = Error>>(path: &Path) -> Result<Format, Error> {
    let parsed = path.extension().unwrap_or_default().to_string_lossy().parse();
    parsed.map_err(|error| Error { file: path.display().to_string().into(), ..error })
}

/// Has `write` fill the file at `path`, unless that is one of the `inputs`.
pub(crate) fn save(
    path: &Path,
    inputs: &[PathBuf],
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let (mut staged, target) = stage(path, inputs)?;
    let written = write(staged.as_file_mut()).and_then(|()| staged.as_file().sync_data());
    written.and_then(|()| Ok(staged.persist(target).map(drop)?)).map_err(|error| refused(path, &error))
}

/// What `write` gives.
pub(crate) fn in_memory(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Vec<u8> {
    let mut content = Vec::new();
    write(&mut content).expect("writing to memory cannot fail");
    content
}

/// Lets `write` give its many small pieces to a buffer, which passes them to `out` in large ones.
pub(crate) fn buffered(
    out: &mut dyn Write,
    write: impl FnOnce(&mut Buffer) -> io::Result<()>,
) -> io::Result<()> {
    let mut buffer = BufWriter::with_capacity(BUFFER_BYTES, out);
    write(&mut buffer).and_then(|()| buffer.flush())
}

/// An empty temporary file, and the file that it is to replace: the one behind `path`, if that is a link.
fn stage(path: &Path, inputs: &[PathBuf]) -> Result<(NamedTempFile, PathBuf), Error> {
    let fault = |cause| Error::new(&path.display().to_string(), cause, "give the output another name");
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path));
    let target = target.map_err(|error| refused(path, &error))?;
    if inputs.iter().any(|input| fs::canonicalize(input).is_ok_and(|input| input == target)) {
        return Err(fault("this file is an input, and is not written over"));
    }
    let mut builder = Builder::new();
    builder.prefix(".bitplan-");
    match fs::metadata(&target) {
        Ok(old) if !old.is_file() => return Err(fault("this is a folder or a device, not a file")),
        Ok(old) if old.permissions().readonly() => return Err(fault("this file is read-only")),
        Ok(old) => _ = builder.permissions(old.permissions()),
        // As for any new file: the umask takes away what the user does not want.
        #[cfg(unix)]
        Err(_) => _ = builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666)),
        #[cfg(not(unix))]
        Err(_) => {}
    }
    let staged = builder.tempfile_in(target.parent().unwrap_or(&target));
    // The message of a temporary file's error names that file, which means nothing to the user.
    Ok((staged.map_err(|error| refused(path, &error.kind().into()))?, target))
}

fn refused(path: &Path, error: &io::Error) -> Error {
    let remedy = "choose a folder that exists, that you may write to, and that has room";
    Error {
        cause: format!("cannot be written: {error}").into(),
        ..Error::io(&path.display().to_string(), error, remedy)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_replaced_whole_and_nothing_else_is_left() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("plan.json");
        check_target(&path, &[]).unwrap();
        assert!(!path.exists());
        save(&path, &[], |out| out.write_all(b"first, and longer")).unwrap();
        save(&path, &[], |out| out.write_all(b"second")).unwrap();
        save(&path, &[], |out| out.write_all(b"half").and(Err(io::ErrorKind::StorageFull.into())))
            .unwrap_err();
        assert_eq!(fs::read(&path).unwrap(), b"second");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn an_input_is_safe_under_any_of_its_names() {
        let folder = tempfile::tempdir().unwrap();
        let input = [folder.path().join("table.csv")];
        fs::write(&input[0], "data").unwrap();
        fs::create_dir(folder.path().join("sub")).unwrap();
        let error =
            save(&folder.path().join("sub/../table.csv"), &input, |out| out.write_all(b"plan")).unwrap_err();
        assert!(error.cause.contains("is an input"));
        assert_eq!(fs::read(&input[0]).unwrap(), b"data");
    }

    #[test]
    fn a_missing_folder_is_found_out_beforehand() {
        let error = check_target(Path::new("no/such/folder/key.svg"), &[]).unwrap_err();
        assert_eq!(error.io, Some(io::ErrorKind::NotFound));
    }
}
