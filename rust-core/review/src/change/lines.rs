//! How the lines of a script's two versions correspond.

use std::time::Duration;

use linesman_schema::{LineIndex, LineRange};
use similar::{DiffOp, DiffTag, TextDiff};

pub(super) struct LineDiff {
    steps: Vec<DiffOp>,
}

impl LineDiff {
    /// Line endings are no difference.
    pub(super) fn new(old: &str, new: &str) -> Self {
        let [old_lines, new_lines] = [old, new].map(|text| {
            let index = LineIndex::new(text);
            let lines = (1..).map_while(|line| index.line(line));
            let lines = lines.filter(|line| (line.start as usize) < text.len());
            lines.map(|line| &text[line.range()]).collect::<Vec<_>>()
        });
        // Past the timeout the diff is still right, only not the shortest.
        let mut config = TextDiff::configure();
        let diff = config.timeout(Duration::from_secs(1)).diff_slices(&old_lines, &new_lines);
        Self { steps: diff.ops().to_vec() }
    }

    /// Where an old line is now, if it was kept.
    pub(super) fn kept_line(&self, old_line: u32) -> Option<u32> {
        let index = old_line as usize - 1;
        let step = self.steps.iter().find(|step| step.old_range().contains(&index))?;
        let line = step.new_range().start + index - step.old_range().start + 1;
        (step.tag() == DiffTag::Equal).then_some(line as u32)
    }

    pub(super) fn new_lines(&self) -> Vec<LineRange> {
        let ranges = self.changes().map(DiffOp::new_range).filter(|lines| !lines.is_empty());
        ranges.map(|it| LineRange { line: it.start as u32 + 1, end_line: it.end as u32 }).collect()
    }

    /// The lines added and the lines removed.
    pub(super) fn size(&self) -> usize {
        self.changes().map(|step| step.old_range().len() + step.new_range().len()).sum()
    }

    fn changes(&self) -> impl Iterator<Item = &DiffOp> {
        self.steps.iter().filter(|step| step.tag() != DiffTag::Equal)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_followed_whatever_ends_them() {
        let diff = LineDiff::new("a\nb\nc\n", "new\r\na\r\nB\r\nc");
        assert_eq!([1, 2, 3].map(|line| diff.kept_line(line)), [Some(2), None, Some(4)]);
        assert_eq!(diff.new_lines(), [1, 3].map(|line| LineRange { line, end_line: line }));
        assert_eq!(diff.size(), 3);
    }
}
