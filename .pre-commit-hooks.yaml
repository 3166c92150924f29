# A check spans files, and a deleted file is a change too, so both hooks always run and take no file names.
- id: gamedata-check
  name: gamedata check
  description: Fail on errors and breaches in the game's data.
  entry: gamedata check --format concise
  language: python
  pass_filenames: false
  always_run: true
- id: gamedata-ci
  name: gamedata ci
  description: The same, and also fail when the warnings differ from the snapshot.
  entry: gamedata ci --format concise
  language: python
  pass_filenames: false
  always_run: true
