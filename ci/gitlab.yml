# Reviews each merge request with Linesman. See docs/pull-requests.md.
spec:
  inputs:
    releases:
      description: The address that holds a release's archives and SHA256SUMS
    stage:
      default: test
    image:
      description: Needs git, curl and glibc
      default: buildpack-deps:bookworm-scm
    arguments:
      description: More for `linesman pr`, such as `--tests results.xml`
      default: ""
---
# It has no `rules`, so it joins the pipelines that the project has. With rules for merge requests it
# could start one of its own, and GitLab would then ignore the branch pipeline with the team's tests.
# It is not called `linesman`, since GitLab would take the status of that name for a retry of it.
linesman-review:
  stage: $[[ inputs.stage ]]
  image: $[[ inputs.image ]]
  interruptible: true
  # Two jobs at once could each post the same comment.
  resource_group: linesman-$CI_COMMIT_REF_SLUG
  inherit:
    default: [tags]
  variables:
    GIT_LFS_SKIP_SMUDGE: "1"
    LINESMAN_RELEASES: $[[ inputs.releases ]]
  script:
    - |
      if [ -z "$CI_MERGE_REQUEST_IID$CI_OPEN_MERGE_REQUESTS" ]; then
        if [ -z "$CI_COMMIT_BRANCH" ] || [ "$CI_COMMIT_BRANCH" = "$CI_DEFAULT_BRANCH" ] || [ "$CI_COMMIT_REF_PROTECTED" = true ]; then
          echo "This pipeline is for nothing that waits to be merged."
          exit 0
        fi
      fi
      folder=$(mktemp -d) && cd "$folder"
      archive=linesman-linux-$(uname -m).tar.gz
      curl --fail --silent --show-error --location --retry 3 --remote-name-all "$LINESMAN_RELEASES/$archive" "$LINESMAN_RELEASES/SHA256SUMS"
      sha256sum --check --ignore-missing SHA256SUMS
      tar -xzf "$archive"
      cd "$CI_PROJECT_DIR"
      # The checkout may belong to another user than the image's.
      git config --file "$folder/gitconfig" include.path "${GIT_CONFIG_GLOBAL:-$HOME/.gitconfig}"
      git config --file "$folder/gitconfig" safe.directory "$(pwd -P)"
      GIT_CONFIG_GLOBAL="$folder/gitconfig" "$folder/linesman" pr $[[ inputs.arguments ]]
