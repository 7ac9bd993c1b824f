# What needs a parser or data flow, and so is beyond the owasp gate. A WARNING is a finding, and an
# INFO is a question for the reviewer.
rules:
  - id: sequant.js.request-to-path
    languages: [javascript, typescript]
    severity: WARNING
    message: Part of a request chooses which file is used (path traversal).
    mode: taint
    pattern-sources: &js-request
      - pattern: req.query
      - pattern: req.params
      - pattern: req.body
    pattern-sanitizers:
      - pattern: $PATH.basename(...)
      - pattern: Number(...)
      - pattern: parseInt(...)
    pattern-sinks:
      - patterns:
          - pattern: fs.$CALL($FILE, ...)
          - focus-metavariable: $FILE

  - id: sequant.js.request-to-command
    languages: [javascript, typescript]
    severity: WARNING
    message: Part of a request reaches a shell command or the text of a query (injection).
    mode: taint
    pattern-sources: *js-request
    pattern-sanitizers:
      - pattern: Number(...)
      - pattern: parseInt(...)
      - pattern: $DB.escape(...)
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: execSync($TEXT, ...)
              - pattern: child_process.exec($TEXT, ...)
              - pattern: $DB.query(<... "$SQL" + $TEXT ...>, ...)
          - focus-metavariable: $TEXT

  - id: sequant.js.unsigned-token
    languages: [javascript, typescript]
    severity: WARNING
    message: A web token is accepted with no signature.
    pattern: '$JWT.verify($TOKEN, $KEY, {algorithms: [..., "none", ...]}, ...)'

  - id: sequant.js.weak-hash
    languages: [javascript, typescript]
    severity: INFO
    message: &weak-hash MD5 and SHA-1 are unfit for passwords and signatures.
    pattern-either:
      - pattern: $CRYPTO.createHash("md5")
      - pattern: $CRYPTO.createHash("sha1")

  - id: sequant.python.request-to-sink
    languages: [python]
    severity: WARNING
    message: Part of a request reaches a file name, a shell or the text of a query (injection).
    mode: taint
    pattern-sources:
      - pattern: request.args
      - pattern: request.form
      - pattern: request.GET
      - pattern: request.POST
    pattern-sanitizers:
      - pattern: int(...)
      - pattern: os.path.basename(...)
      - pattern: secure_filename(...)
      - pattern: shlex.quote(...)
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: open($TEXT, ...)
              - pattern: os.system($TEXT)
              - pattern: subprocess.$CALL($TEXT, ..., shell=True, ...)
              - pattern: pickle.loads($TEXT)
              - pattern: cursor.execute($TEXT, ...)
          - focus-metavariable: $TEXT

  - id: sequant.python.unsafe-yaml
    languages: [python]
    severity: WARNING
    message: This YAML loader can run code. Use yaml.safe_load.
    pattern-either:
      - pattern: yaml.unsafe_load(...)
      - pattern: yaml.load(..., Loader=yaml.Loader)
      - pattern: yaml.load(..., Loader=yaml.UnsafeLoader)
      - pattern: yaml.load($TEXT, yaml.Loader)

  - id: sequant.python.racy-temporary-file
    languages: [python]
    severity: WARNING
    message: Another process can take this name first. Use mkstemp.
    pattern: tempfile.mktemp(...)

  - id: sequant.python.pickle
    languages: [python]
    severity: INFO
    message: Unpickling runs code, so the data must come from a trusted source.
    pattern-either:
      - pattern: pickle.load(...)
      - pattern: pickle.loads(...)

  - id: sequant.python.weak-hash
    languages: [python]
    severity: INFO
    message: *weak-hash
    patterns:
      - pattern-either:
          - pattern: hashlib.md5(...)
          - pattern: hashlib.sha1(...)
      - pattern-not: hashlib.$HASH(..., usedforsecurity=False)

  - id: sequant.go.request-to-sink
    languages: [go]
    severity: WARNING
    message: Part of a request chooses a file or a program (injection).
    mode: taint
    pattern-sources:
      - pattern: $REQUEST.FormValue(...)
      - pattern: $REQUEST.URL.Query()
    pattern-sanitizers:
      - pattern: filepath.Base(...)
      - pattern: strconv.Atoi(...)
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: os.Open($TEXT)
              - pattern: os.ReadFile($TEXT)
              - pattern: exec.Command($TEXT, ...)
          - focus-metavariable: $TEXT

  - id: sequant.go.any-host-key
    languages: [go]
    severity: WARNING
    message: The SSH server's key is not checked.
    pattern: ssh.InsecureIgnoreHostKey()

  - id: sequant.java.weak-cipher
    languages: [java]
    severity: WARNING
    message: DES, RC4 and the ECB mode do not keep data secret.
    pattern: Cipher.getInstance("=~/^(DES|RC4|AES$|AES.ECB)/", ...)

  - id: sequant.java.deserialization
    languages: [java]
    severity: INFO
    message: Deserializing can run code, so the data must come from a trusted source.
    pattern: new ObjectInputStream(...)

  - id: sequant.rust.any-certificate
    languages: [rust]
    severity: WARNING
    message: TLS certificate checks are turned off.
    pattern: $BUILDER.set_verify(SslVerifyMode::NONE)

  - id: sequant.rust.unchecked
    languages: [rust]
    severity: INFO
    message: Bytes are taken for UTF-8 without a check.
    pattern: $TYPE::from_utf8_unchecked(...)

  - id: sequant.c.unbounded-read
    languages: [c]
    severity: WARNING
    message: This reads any amount of input into a buffer of fixed size.
    pattern-either:
      - pattern: gets(...)
      - pattern: scanf("%s", ...)

  - id: sequant.c.unbounded-write
    languages: [c]
    severity: INFO
    message: This writes past the buffer if the text is too long.
    pattern-either:
      - pattern: strcpy(...)
      - pattern: strcat(...)
      - pattern: sprintf(...)
