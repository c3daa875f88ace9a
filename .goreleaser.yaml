# goreleaser release --snapshot --clean writes the archives to dist/.
version: 2
project_name: fidelity

builds:
  - main: ./cmd/fidelity
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    # The version comes from the build info, so nothing is set here.
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README*, docs]

checksum:
  name_template: checksums.txt
