name: Unity

# Runs the package's own tests in real Editors, on the tarball that the calling workflow has built.
# It needs the secrets UNITY_EMAIL and UNITY_PASSWORD, with UNITY_LICENSE (Personal) or UNITY_SERIAL.
on:
  workflow_call:
    secrets:
      UNITY_LICENSE: { required: false }
      UNITY_SERIAL: { required: false }
      UNITY_EMAIL: { required: false }
      UNITY_PASSWORD: { required: false }

permissions:
  contents: read

jobs:
  # A job's own condition cannot read a secret.
  licence:
    runs-on: ubuntu-24.04
    outputs:
      is-set: ${{ steps.look.outputs.is-set }}
    steps:
      - id: look
        env:
          IS_SET: ${{ secrets.UNITY_LICENSE != '' || secrets.UNITY_SERIAL != '' }}
        run: |
          echo "is-set=$IS_SET" >> "$GITHUB_OUTPUT"
          if [ "$IS_SET" != true ]; then echo "::warning::No Unity licence is set, so no Editor has run the package."; fi

  test:
    name: Unity ${{ matrix.unity }}
    needs: licence
    if: needs.licence.outputs.is-set == 'true'
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      # A licence has few seats.
      max-parallel: 1
      matrix:
        include:
          - { unity: 2021.3.45f2, test-framework: 1.1.33 }
          - { unity: 2022.3.62f2, test-framework: 1.1.33 }
          - { unity: 6000.3.0f1, test-framework: 1.6.0 }
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release
          path: release
      - name: Make an empty project that has the tarball
        env:
          UNITY: ${{ matrix.unity }}
          TEST_FRAMEWORK: ${{ matrix.test-framework }}
        run: |
          mkdir -p project/Assets project/Packages project/ProjectSettings
          cp release/com.linesman.editor-*.tgz project/Packages/linesman.tgz
          echo "m_EditorVersion: $UNITY" > project/ProjectSettings/ProjectVersion.txt
          jq --null-input '{
            dependencies: { "com.linesman.editor": "file:linesman.tgz", "com.unity.test-framework": env.TEST_FRAMEWORK },
            testables: ["com.linesman.editor"]
          }' > project/Packages/manifest.json
      - uses: game-ci/unity-test-runner@v4
        env:
          UNITY_LICENSE: ${{ secrets.UNITY_LICENSE }}
          UNITY_SERIAL: ${{ secrets.UNITY_SERIAL }}
          UNITY_EMAIL: ${{ secrets.UNITY_EMAIL }}
          UNITY_PASSWORD: ${{ secrets.UNITY_PASSWORD }}
        with:
          projectPath: project
          testMode: editmode
          artifactsPath: results
          githubToken: ""
      - name: Require the self-test to have run, since Unity counts no tests as a pass
        run: grep --quiet '<test-case .*EveryCheckOfTheSelfTestPasses.* result="Passed"' results/editmode-results.xml
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: unity-${{ matrix.unity }}
          path: results
