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
    description: >-
      The revision to compare with, for changes that break saves: a commit, a tag or a branch, which is fetched if
      the checkout lacks it. Empty turns that off. By default it is the commit that the pull request, or the merge
      queue's group, would be merged onto.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  accepted:
    description: The file of accepted changes.
  facts:
    description: Facts, one NAME=VALUE a line.

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    - name: Install gamedata
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # Without update-environment, nothing tells this Python where its shared library is.
        library="$(dirname "$PYTHON")/../lib"
        export LD_LIBRARY_PATH="$library${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        # -P: a `pip` or `validator` folder in the game's repository must not stand in for the real one.
        "$PYTHON" -P -m pip install --quiet "$GITHUB_ACTION_PATH"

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
        EVENT_BASE: ${{ github.event.pull_request.base.sha }}
        EVENT_HEAD: ${{ github.event.pull_request.head.sha }}
      run: |
        library="$(dirname "$PYTHON")/../lib"
        export LD_LIBRARY_PATH="$library${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        check=("$PYTHON" -P -m validator ci)
        if [ -n "$DATA" ]; then check+=("$DATA"); fi
        if [ -n "$CONTRACT" ]; then check+=(--contract "$CONTRACT"); fi
        if [ -n "$SNAPSHOT" ]; then check+=(--snapshot "$SNAPSHOT"); fi
        if [ -n "$UNITY_PROJECT" ]; then check+=(--unity-project "$UNITY_PROJECT"); fi
        if [ -n "$BASE" ]; then
          # A pull request is checked out as a merge commit, whose first parent may be newer than the event's base.
          # A shallow clone hides the parents from rev-parse, but the commit itself still names them.
          read -r -a parents <<< "$(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p' | tr '\n' ' ')"
          if [ "$BASE" = "$EVENT_BASE" ] && [ "${#parents[@]}" = 2 ] && [ "${parents[1]}" = "$EVENT_HEAD" ]; then
            BASE=${parents[0]}
          fi
          commit_of() { git rev-parse --verify --quiet --end-of-options "$1^{commit}"; }
          is_shallow() { [ "$(git rev-parse --is-shallow-repository)" = true ]; }
          # The default checkout has one commit, and no other branch or tag. If a fetch fails, gamedata says what to do.
          if ! commit_of "$BASE" > /dev/null; then
            fetch=(git fetch --quiet --no-tags)
            if is_shallow; then fetch+=(--depth=1); fi
            name=${BASE#refs/remotes/}
            if "${fetch[@]}" --end-of-options origin "${name#origin/}"; then
              BASE=$(commit_of FETCH_HEAD)
            elif commit_of "origin/$BASE" > /dev/null; then
              BASE=origin/$BASE
            fi
          fi
          # Without the merge base, what was added to the base since then would count as removed here.
          for commits in 1 30 500; do
            if ! is_shallow || git merge-base --end-of-options "$BASE" HEAD > /dev/null 2>&1; then break; fi
            read -r -a tips <<< "$(commit_of HEAD) $(commit_of "$BASE")"
            git fetch --quiet --no-tags --deepen="$commits" origin "${tips[@]}" || break
          done
          check+=("--base=$BASE")
          if [ -n "$ACCEPTED" ]; then check+=(--accepted "$ACCEPTED"); fi
        fi
        while read -r fact; do
          if [ -n "$fact" ]; then check+=(--fact "$fact"); fi
        done <<< "$FACTS"
        "${check[@]}" --format markdown >> "$GITHUB_STEP_SUMMARY" 2> /dev/null || true
        "${check[@]}" --format github
