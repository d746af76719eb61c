# Copy to .github/workflows/linesman.yml, and name this repository in the last line.
name: Linesman

on:
  pull_request:
    # `edited` catches a change of the base branch.
    types: [opened, synchronize, reopened, edited]
  merge_group:

permissions:
  contents: read
  pull-requests: write
  statuses: write

# Two jobs at once could each post the same comment.
concurrency:
  group: linesman-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: true

jobs:
  # Require this check, and not the status `linesman`, which a fork's token cannot set.
  linesman-review:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: OWNER/linesman@v0.1.0
