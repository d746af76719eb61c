//! The files of a release. The same contents give the same bytes.

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

use super::contents::TOP_FOLDER;
use super::{Contents, LICENCE, NAME, NOTICES, Platform, VERSION};

/// Names and bytes. A command line's download has no version in its name, so that scripts can ask
/// for the latest release's.
/// `others` are the command lines that the package does not hold.
pub(super) fn downloads(
    contents: &Contents,
    others: &[(Platform, Vec<u8>)],
) -> Result<Vec<(String, Vec<u8>)>> {
    let mut files = vec![(format!("{NAME}-{VERSION}.tgz"), package(contents)?)];
    let own =
        contents.platforms().map(|platform| Ok((platform, file(contents, &platform.cli_path())?)));
    for entry in
        own.chain(others.iter().map(|(platform, bytes)| anyhow::Ok((*platform, &bytes[..]))))
    {
        let (platform, program) = entry?;
        files.push((
            format!("linesman-{platform}.tar.gz"),
            command_line(contents, platform, program)?,
        ));
    }
    let sums = files.iter().map(|(name, bytes)| format!("{}  {name}\n", sha256(bytes)));
    files.push(("SHA256SUMS".to_owned(), sums.collect::<String>().into_bytes()));
    Ok(files)
}

fn package(contents: &Contents) -> Result<Vec<u8>> {
    let entry = |(path, bytes)| (format!("{TOP_FOLDER}{path}"), bytes, Platform::is_cli(path));
    tarball(contents.files().map(entry))
}

fn file<'a>(contents: &'a Contents, path: &str) -> Result<&'a [u8]> {
    contents.bytes(path).with_context(|| format!("{path} is missing"))
}

fn command_line(contents: &Contents, platform: Platform, program: &[u8]) -> Result<Vec<u8>> {
    tarball([
        (platform.cli_name().to_owned(), program, true),
        (LICENCE.to_owned(), file(contents, LICENCE)?, false),
        (NOTICES.to_owned(), file(contents, NOTICES)?, false),
    ])
}

/// Takes each file's path, its bytes, and whether it is a program.
fn tarball<'a>(files: impl IntoIterator<Item = (String, &'a [u8], bool)>) -> Result<Vec<u8>> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    for (path, bytes, is_program) in files {
        let mut header = tar::Header::new_ustar();
        header.set_size(bytes.len() as u64);
        header.set_mode(if is_program { 0o755 } else { 0o644 });
        header.set_uid(0);
        header.set_gid(0);
        header.set_mtime(tar::DETERMINISTIC_TIMESTAMP);
        archive.append_data(&mut header, path, bytes)?;
    }
    Ok(archive.into_inner()?.finish()?)
}

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use flate2::read::GzDecoder;

    use super::*;

    fn listing(tarball: &[u8]) -> Vec<String> {
        let mut archive = tar::Archive::new(GzDecoder::new(tarball));
        let entries = archive.entries().unwrap().map(Result::unwrap);
        entries
            .map(|it| format!("{:o} {}", it.header().mode().unwrap(), it.path().unwrap().display()))
            .collect()
    }

    #[test]
    fn a_release_has_the_package_each_command_line_and_their_checksums() {
        let library = "Binaries~/macos-aarch64/liblinesman_native.dylib";
        let paths = ["Binaries~/macos-aarch64/linesman", library, LICENCE, NOTICES];
        let files = downloads(&Contents::of(paths.map(|path| (path, ""))), &[]).unwrap();
        let [(package_name, package), (cli_name, cli), (_, sums)] = &files[..] else { panic!() };

        assert_eq!(cli_name, "linesman-macos-aarch64.tar.gz");
        assert_eq!(listing(cli), ["755 linesman", "644 LICENSE.md", "644 Third Party Notices.md"]);
        let programs = listing(package).into_iter().filter(|line| line.starts_with("755"));
        assert_eq!(Vec::from_iter(programs), ["755 package/Binaries~/macos-aarch64/linesman"]);
        let lines = format!("{}  {package_name}\n{}  {cli_name}\n", sha256(package), sha256(cli));
        assert_eq!(sums, lines.as_bytes());

        let others = [(Platform::LINUX_ARM, Vec::new())];
        let more = downloads(&Contents::of(paths.map(|path| (path, ""))), &others).unwrap();
        assert_eq!((&*more[2].0, &more[0].1), ("linesman-linux-aarch64.tar.gz", package));
        assert!(sha256(b"abc").starts_with("ba7816bf8f01cfea"));
    }

    #[test]
    fn a_tarball_reads_back_as_it_was_written() {
        let long = format!("Editor/{}Enemy.cs", "Deep folder/".repeat(10));
        let contents = Contents::of([("package.json", "{}"), (&long, "class Enemy {}")]);
        let unpacked = Contents::unpack(&package(&contents).unwrap()).unwrap();
        assert!(unpacked.files().eq(contents.files()));

        let stray = tarball([("other/package.json".to_owned(), &b"{}"[..], false)]).unwrap();
        assert!(Contents::unpack(&stray).is_err());
    }
}
