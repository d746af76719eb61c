//! How many lines the tests ran, from what Unity's Code Coverage package writes.

use std::collections::HashMap;
use std::error::Error;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use linesman_workspace::{WorkingTree, paths, read_text};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use serde::Deserialize;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub(crate) struct LineCoverage {
    #[serde(rename = "coveredlines")]
    pub covered: u64,
    #[serde(rename = "coverablelines")]
    pub coverable: u64,
}

#[derive(Deserialize)]
struct JsonReport {
    summary: LineCoverage,
}

impl LineCoverage {
    /// `path` is ReportGenerator's summary in XML or JSON, OpenCover XML, or a folder of Unity's
    /// OpenCover results. The error is a reason, such as "it does not exist".
    pub(crate) fn read(root: &Path, path: &str) -> Result<Self> {
        let report = paths::resolve(root, path);
        if !report.exists() {
            return Err("it does not exist".into());
        }
        let report = paths::real(report)?;
        if !report.starts_with(paths::real(root)?) {
            return Err("it is a link that leaves the project".into());
        }
        let coverage = if report.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")) {
            serde_json::from_str::<JsonReport>(&read_text(&WorkingTree::new(root), path)?)?.summary
        } else {
            let mut tally = Tally::default();
            for file in xml_files(report)? {
                tally.add(BufReader::new(File::open(file)?))?;
            }
            tally.total()
        };
        match coverage {
            Self { coverable: 0, .. } => Err("it holds no line coverage".into()),
            _ if coverage.covered > coverage.coverable => Err("its counts do not add up".into()),
            _ => Ok(coverage),
        }
    }
}

/// Unity lists only the methods that ran in a test's results, and all methods in another file.
/// One of them alone would flatter the project.
fn xml_files(report: PathBuf) -> Result<Vec<PathBuf>> {
    let is_result = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.contains("CoverageResults_") && name.ends_with(".xml")
    };
    if report.is_file() && !is_result(&report) {
        return Ok(vec![report]);
    }
    let folder = report.parent().filter(|_| report.is_file()).unwrap_or(&report);
    let mut files = Vec::new();
    for entry in ignore::WalkBuilder::new(folder).standard_filters(false).build() {
        let entry = entry?;
        if entry.file_type().is_some_and(|kind| kind.is_file()) && is_result(entry.path()) {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

#[derive(Default)]
struct Tally {
    summary: LineCoverage,
    /// Whether each line has run, by source file.
    lines: HashMap<String, HashMap<u32, bool>>,
}

impl Tally {
    fn add(&mut self, xml: impl BufRead) -> Result<()> {
        let (mut reader, mut buffer) = (Reader::from_reader(xml), Vec::new());
        reader.config_mut().expand_empty_elements = true;
        let (mut open, mut sources) = (Vec::new(), HashMap::new());
        loop {
            match reader.read_event_into(&mut buffer)? {
                Event::Start(element) => {
                    self.add_open_cover(&element, &mut sources)?;
                    open.push(element.name().into_inner().to_owned());
                }
                Event::End(_) => _ = open.pop(),
                Event::Text(text) if open == ["CoverageReport", "Summary", "Coveredlines"] => {
                    self.summary.covered = text.trim().parse()?;
                }
                Event::Text(text) if open == ["CoverageReport", "Summary", "Coverablelines"] => {
                    self.summary.coverable = text.trim().parse()?;
                }
                Event::Eof if open.is_empty() => return Ok(()),
                Event::Eof => return Err("it is cut off".into()),
                _ => {}
            }
            buffer.clear();
        }
    }

    /// `sources` holds paths by id, which differs from one result file to the next.
    fn add_open_cover(
        &mut self,
        element: &BytesStart<'_>,
        sources: &mut HashMap<String, String>,
    ) -> Result<()> {
        let attribute = |name: &str| -> Result<String> {
            let attribute = element.try_get_attribute(name)?;
            Ok(attribute.ok_or_else(|| format!("an element lacks `{name}`"))?.value.into_owned())
        };
        match element.name().into_inner() {
            "File" => _ = sources.insert(attribute("uid")?, attribute("fullPath")?),
            "SequencePoint" => {
                let source = sources.get(&attribute("fileid")?).ok_or("a line is in no file")?;
                let lines = self.lines.entry(source.clone()).or_default();
                *lines.entry(attribute("sl")?.parse()?).or_default() |= attribute("vc")? != "0";
            }
            _ => {}
        }
        Ok(())
    }

    fn total(self) -> LineCoverage {
        let lines = || self.lines.values().flat_map(HashMap::values);
        LineCoverage {
            covered: self.summary.covered + lines().filter(|has_run| **has_run).count() as u64,
            coverable: self.summary.coverable + lines().count() as u64,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use linesman_workspace::testing::Tree;

    const SUMMARY: &str = "\u{feff}<?xml version=\"1.0\" encoding=\"utf-8\"?>\r
        <CoverageReport scope=\"Summary\"><Summary><Files>2</Files><Coveredlines>30</Coveredlines>
        <Coverablelines>40</Coverablelines><Linecoverage>75</Linecoverage></Summary>
        <Coverage><Assembly name=\"Game\" coveredlines=\"30\" /></Coverage></CoverageReport>";

    fn open_cover(file_id: u32, visits: &[(u32, u32)]) -> String {
        let point = |(line, visits): &(u32, u32)| {
            format!(r#"<SequencePoint vc="{visits}" sl="{line}" el="{line}" fileid="{file_id}" />"#)
        };
        format!(
            r#"<CoverageSession><Summary numSequencePoints="9" /><Modules><Module><Files>
            <File uid="{file_id}" fullPath="C:/游戏/Assets/A.cs" /></Files><Classes><Class><Methods>
            <Method><SequencePoints>{}</SequencePoints></Method></Methods></Class></Classes>
            </Module></Modules></CoverageSession>"#,
            visits.iter().map(point).collect::<String>()
        )
    }

    fn read(tree: &Tree, path: &str) -> std::result::Result<(u64, u64), String> {
        let coverage = LineCoverage::read(&tree.at("game"), path);
        coverage.map(|it| (it.covered, it.coverable)).map_err(|reason| reason.to_string())
    }

    #[test]
    fn both_summaries_are_read() {
        let json = "\u{feff}{ \"summary\": { \"coveredlines\": 30, \"coverablelines\": 40 } }";
        let tree = Tree::new(&[("game/Summary.xml", SUMMARY), ("game/Summary.json", json)]);
        assert_eq!(read(&tree, "Summary.xml"), Ok((30, 40)));
        assert_eq!(read(&tree, "Summary.json"), Ok((30, 40)));
    }

    #[test]
    fn open_cover_results_are_merged_by_line_with_the_methods_that_never_ran() {
        let all = open_cover(1, &[(3, 0), (3, 0), (4, 0), (8, 0), (9, 0)]);
        let tree = Tree::new(&[
            ("game/Out/Report/Summary.xml", SUMMARY),
            ("game/Out/EditMode/TestCoverageResults_0000.xml", &all),
            ("game/Out/EditMode/TestCoverageResults_0001.xml", &open_cover(7, &[(3, 2), (3, 0)])),
            ("game/Out/PlayMode/TestCoverageResults_0001.xml", &open_cover(2, &[(3, 1), (8, 1)])),
        ]);
        assert_eq!(read(&tree, "Out"), Ok((2, 4)));
        assert_eq!(read(&tree, "Out/EditMode/TestCoverageResults_0001.xml"), Ok((1, 4)));
    }

    #[test]
    fn what_is_no_whole_report_gives_no_number() {
        let tree = Tree::new(&[
            ("game/Cut.xml", SUMMARY.trim_end_matches("</CoverageReport>")),
            ("game/Tests.xml", "<test-run total=\"3\" />"),
            ("game/Empty.xml", ""),
            ("game/Odd.xml", &SUMMARY.replace(">30<", ">41<")),
            ("game/Other.json", "{}"),
            ("Elsewhere.xml", SUMMARY),
        ]);
        for (path, reason) in [
            ("Missing.xml", "does not exist"),
            ("Cut.xml", "cut off"),
            ("Tests.xml", "no line coverage"),
            ("Empty.xml", "no line coverage"),
            ("Odd.xml", "do not add up"),
            ("Other.json", "`summary`"),
        ] {
            assert!(read(&tree, path).unwrap_err().contains(reason), "{path}");
        }
        #[cfg(unix)]
        {
            tree.link("game/Link.xml", "Elsewhere.xml");
            assert!(read(&tree, "Link.xml").unwrap_err().contains("leaves the project"));
        }
    }
}
