name: Linesman
description: Review a Unity pull request, post the review and apply the quality gate
branding:
  icon: flag
  color: yellow

inputs:
  token:
    description: Needs `pull-requests` and `statuses` to be writable
    default: ${{ github.token }}
  number:
    description: The pull request to review. By default, the one of the event
    default: ""
  deep:
    description: Give each stage of the model's review its own specialist. Costs much more
    default: "false"
  afresh:
    description: Ask the model about the whole change again
    default: "false"
  test-results:
    description: NUnit XML files or Editor logs to explain, one to a line. `*` matches as in a shell
    default: ""
  dry-run:
    description: Print what would be posted, and post nothing
    default: "false"
  releases:
    description: The address that holds the archives and SHA256SUMS. By default, the release of the action's own version
    default: ""

outputs:
  verdict:
    description: One of approve, comment and request_changes
    value: ${{ steps.review.outputs.verdict }}
  passed:
    description: Whether the gate passed, as true or false
    value: ${{ steps.review.outputs.passed }}
  blockers:
    description: The number of blockers
    value: ${{ steps.review.outputs.blockers }}
  majors:
    description: The number of major findings
    value: ${{ steps.review.outputs.majors }}
  minors:
    description: The number of minor findings
    value: ${{ steps.review.outputs.minors }}
  delivery:
    description: What became of the review, such as posted or read_only
    value: ${{ steps.review.outputs.delivery }}

runs:
  using: composite
  steps:
    - name: Review the pull request
      id: review
      shell: bash
      env:
        LINESMAN_GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_NUMBER: ${{ inputs.number }}
        INPUT_DEEP: ${{ inputs.deep }}
        INPUT_AFRESH: ${{ inputs.afresh }}
        INPUT_TEST_RESULTS: ${{ inputs.test-results }}
        INPUT_DRY_RUN: ${{ inputs.dry-run }}
        INPUT_RELEASES: ${{ inputs.releases }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: bash "$GITHUB_ACTION_PATH/ci/github-action.sh"
