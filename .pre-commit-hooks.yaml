- id: retrylint
  name: retrylint
  description: Find retry code that makes an outage worse.
  language: golang
  entry: retrylint
  # A change to a helper can make a fault in another package, so lint them all.
  args: [./...]
  pass_filenames: false
  types: [go]
