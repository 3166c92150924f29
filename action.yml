name: gamedata
description: Fails a change that breaks the game's data, and shows why on the changed line.

inputs:
  working-directory:
    description: Where to look for gamedata.toml. Every other input defaults to what that file says.
    default: .
  data:
    description: The data folder.
  contract:
    description: The contract's folder.
  snapshot:
    description: The file of accepted warnings.
  unity-project:
    description: A Unity project to take facts from.
  base:
    description: The revision to compare with, for changes that break saves. Empty turns that off.
    default: ${{ github.event.pull_request.base.sha }}
  accepted:
    description: The file of accepted changes.
  facts:
    description: Facts, one NAME=VALUE a line.

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false

    - name: Install gamedata
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: '"$PYTHON" -m pip install --quiet "$GITHUB_ACTION_PATH"'

    - name: Check the data
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs reach the script as variables, so that none of them can be taken for shell code.
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        DATA: ${{ inputs.data }}
        CONTRACT: ${{ inputs.contract }}
        SNAPSHOT: ${{ inputs.snapshot }}
        UNITY_PROJECT: ${{ inputs.unity-project }}
        BASE: ${{ inputs.base }}
        ACCEPTED: ${{ inputs.accepted }}
        FACTS: ${{ inputs.facts }}
      run: |
        # -P: a `validator` folder in the game's repository must not stand in for ours.
        gate=("$PYTHON" -P -m validator ci)
        if [ -n "$DATA" ]; then gate+=("$DATA"); fi
        if [ -n "$CONTRACT" ]; then gate+=(--contract "$CONTRACT"); fi
        if [ -n "$SNAPSHOT" ]; then gate+=(--snapshot "$SNAPSHOT"); fi
        if [ -n "$UNITY_PROJECT" ]; then gate+=(--unity-project "$UNITY_PROJECT"); fi
        if [ -n "$BASE" ]; then
          # The default checkout has one commit. If this fetch fails, gamedata says what to do.
          git rev-parse --verify --quiet --end-of-options "$BASE^{commit}" > /dev/null \
            || git fetch --quiet --no-tags --depth=1 --end-of-options origin "$BASE" || true
          gate+=("--base=$BASE")
          if [ -n "$ACCEPTED" ]; then gate+=(--accepted "$ACCEPTED"); fi
        fi
        while read -r fact; do
          if [ -n "$fact" ]; then gate+=(--fact "$fact"); fi
        done <<< "$FACTS"
        "${gate[@]}" --format markdown >> "$GITHUB_STEP_SUMMARY" 2> /dev/null || true
        "${gate[@]}" --format github
