- id: linesman
  name: Linesman
  description: Reviews what the commit does to a Unity project. Needs `linesman` on the PATH.
  entry: rust-core/engine/src/hook/pre_commit.sh
  language: script
  # Or the warning that nothing was reviewed would be hidden.
  verbose: true
  # A file that every project has is named under --all-files, which has no other sign.
  files: (^|/)(ProjectVersion\.txt|package\.json)$
  require_serial: true
  # A commit that only deletes files can break a scene too.
  always_run: true
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: "3.2.0"
